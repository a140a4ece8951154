/* The published protocols' sampler: one arm after the other, on one fixed input,
 * with raw clock reads and no probes. */
#include "arm.h"
#include "report.h"
#include "sample.h"
#include "tasks.h"

/* A call can be shorter than a coarse clock's step, so a reading of zero alone is no fault.
 * It is one if most other readings of the same call are many steps. */
static void check_readings(const struct clock *clock, const struct sample *first, const struct sample *end)
{
    enum { FEW_STEPS = 4, INTERRUPTED_SAMPLES = 2 };
    size_t zeros = 0, long_ones = 0;
    for (const struct sample *sample = first; sample < end; sample++)
        if (sample->ticks == 0)
            zeros++;
        else
            clock_require_progress(clock, sample->ticks);
    if (!zeros)
        return;
    const double step = clock_step(clock);
    for (const struct sample *sample = first; sample < end; sample++)
        long_ones += (double)sample->ticks > FEW_STEPS * step;
    const size_t short_ones = (size_t)(end - first) - zeros - long_ones;
    if (long_ones > short_ones + INTERRUPTED_SAMPLES)
        clock_require_progress(clock, 0);
}

void task_sequential(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)counter;
    struct arm *arms = arms_create(request);
    uint8_t *work = allocate(arms_work_bytes(arms, request->arm_count));
    struct sample *samples = allocate(samples_count(request) * sizeof *samples), *sample = samples;
    uint64_t (*const read)(void) = clock->read_raw;

    for (size_t index = 0; index < request->arm_count; index++) {
        struct arm *arm = &arms[index];
        const bool in_place = arm->inner && arm->inner->in_place;
        report_running((int)arm->asked->build);
        arm_warm_up(arm, work);
        uint64_t began = wall_ns();
        bool retested = false;
        for (uint64_t i = 0; i < arm->asked->samples; i++) {
            if (i == 0 || in_place)
                arm_stage(arm, work, 0);
            uint64_t start = read();
            arm_run(arm, work);
            uint64_t ticks = read() - start;
            *sample++ = (struct sample){.ticks = ticks, .start_ns = began, .arm = (uint32_t)index};
            if (ticks == 0 && !retested) {
                clock_require(clock);
                retested = true;
            }
        }
        check_readings(clock, sample - arm->asked->samples, sample);
        arm_check(arm, work, 0);
    }
    samples_write(samples, samples_count(request));
}
