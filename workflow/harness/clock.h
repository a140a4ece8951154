/* Everything that the harness knows about clocks. */
#ifndef PQC_CLOCK_H
#define PQC_CLOCK_H

#include <stdint.h>

struct clock {
    const char *name;
    uint64_t (*read)(void);     /* waits for earlier instructions, and holds back later ones */
    uint64_t (*read_raw)(void); /* as the published protocols read it */
};

/* One of tsc, cntvct, monotonic, cycles and task-clock; null if it does not open here. */
const struct clock *clock_open(const char *name);

/* Null for a usable clock; else what it does wrong. */
const char *clock_fault(const struct clock *clock);

/* Ends the process with an error that names the clock, unless it is usable. */
void clock_require(const struct clock *clock);

/* The same, unless `ticks` is positive. It was read across something longer than the clock's step. */
void clock_require_progress(const struct clock *clock, uint64_t ticks);

/* The clock's granularity, in its own ticks. Some count in steps of 20 or more. */
double clock_step(const struct clock *clock);

/* What `clock` reads across nothing but two reads of `inner`, which may be null. */
double clock_overhead(const struct clock *clock, const struct clock *inner);

uint64_t wall_ns(void);
uint64_t cpu_ns(void);

#endif
