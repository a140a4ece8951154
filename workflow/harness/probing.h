/* Takes the probes: beside a sample, and on a timer inside a long one, during
 * which the core's frequency and its neighbours come and go. */
#ifndef PQC_PROBING_H
#define PQC_PROBING_H

#include <stdbool.h>

#include "clock.h"
#include "sample.h"

void probing_set_up(const struct clock *clock, const struct clock *counter, uint64_t loops, uint64_t discards);
struct probes probing_take(void);

/* A multiplication's latency, in sixteenths of an addition's. It shows which kind of core this is,
 * which a hypervisor can change at any time. */
uint8_t probing_multiply_sixteenths(double overhead);

/* Whether their ratio is at most `quiet_ppm` millionths. */
static inline bool probes_are_quiet(struct probes probes, double overhead, uint64_t quiet_ppm)
{
    return probes.throughput - overhead <= (double)quiet_ppm / 1e6 * (probes.latency - overhead);
}

void probing_start_timer(uint64_t period_us);

/* Gives `sample` the mean speed of the timer's probes, and takes their time off it. */
void probing_collect(struct sample *sample);
void probing_stop_timer(void);
/* While it is set, the timer takes no probes, as their time would not be within the sample. */
extern volatile bool probing_paused;

/* Watches the clock for about as long as `ticks`, which took `ns`, and gives the share of
 * that time, in millionths, that went to interrupts. The timer's probes are not counted,
 * since they are taken off a sample, but the cost of reaching them is. */
uint32_t probing_interrupt_share(uint64_t ticks, uint64_t ns);

#endif
