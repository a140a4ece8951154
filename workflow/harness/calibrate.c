/* Describes the clock and the core, once for a job. */
#include "probe.h"
#include "report.h"
#include "sorting.h"
#include "tasks.h"

enum { TRIALS = 601, QUIETEST = 31, LOOPS = 500 };

struct trial {
    double contention; /* the throughput probe over the latency probe, at its worse end */
    double adds_per_multiply;
};

/* A neighbour slows the chain of additions, so only the least contended trials count. */
static double quiet_adds_per_multiply(struct trial *trials)
{
    double quietest[QUIETEST];
    qsort(trials, TRIALS, sizeof *trials, ascending);
    for (int i = 0; i < QUIETEST; i++)
        quietest[i] = trials[i].adds_per_multiply;
    return lower_quantile(quietest, QUIETEST, 0.5);
}

/* Ticks for each instruction of a chain. */
static double time_chain(const struct clock *clock, void (*chain)(uint64_t), uint64_t loops, double overhead)
{
    uint64_t start = clock->read();
    chain(loops);
    return ((double)(clock->read() - start) - overhead) / (double)(loops * PROBE_UNROLL);
}

void task_calibrate(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)request;
    double multiply[TRIALS], counted[TRIALS];
    struct trial trials[TRIALS];
    const double overhead = clock_overhead(clock, NULL);
    const double counter_overhead = counter ? clock_overhead(counter, NULL) : 0;
    const uint64_t first_ns = wall_ns(), first_tick = clock->read();
    for (int i = 0; i < TRIALS; i++) {
        const double first = time_chain(clock, probe_latency, LOOPS, overhead);
        const double before = time_chain(clock, probe_throughput, LOOPS / 2, overhead);
        const double add = time_chain(clock, probe_unit_chain, 3 * LOOPS, overhead);
        const double after = time_chain(clock, probe_throughput, LOOPS / 2, overhead);
        const double second = time_chain(clock, probe_latency, LOOPS, overhead);
        multiply[i] = first < second ? first : second; /* an interrupt in one would make the trial look quiet */
        trials[i] = (struct trial){(before > after ? before : after) / multiply[i], multiply[i] / add};
        if (counter)
            counted[i] = time_chain(counter, probe_latency, LOOPS, counter_overhead);
    }
    report("ticks_per_second %.0f", 1e9 * (double)(clock->read() - first_tick) / (double)(wall_ns() - first_ns));
    report("step %.2f", clock_step(clock));
    report("overhead %.2f", overhead);
    report("multiplies_per_loop %d", PROBE_UNROLL);
    report("ticks_per_multiply %.5f", lower_quantile(multiply, TRIALS, 0.5));
    report("adds_per_multiply %.4f", quiet_adds_per_multiply(trials));
    if (counter) {
        report("counts_per_multiply %.4f", lower_quantile(counted, TRIALS, 0.5));
        report("ticks_per_counter_read %.2f", (clock_overhead(clock, counter) - overhead) / 2);
    }
}
