/* Shows whether the probes mistake our own code for a neighbour. Each trial is stored as a
 * sample: probes before some code, straight after it (`inside`), and once they have settled. */
#include "arm.h"
#include "probing.h"
#include "report.h"
#include "sample.h"
#include "tasks.h"

enum { MOST_SETTLING_PROBES = 64, VECTOR_LOOPS = 2000 };

#ifdef __x86_64__
#define FILLER "xor %1, %0\njmp 1f\n1:\n"
#elif defined(__aarch64__)
#define FILLER "eor %0, %0, %1\nb 1f\n1:\n"
#else
#define FILLER "xor %0, %0, %1\nj 1f\n1:\n"
#endif

/* What a scheme may do to a core: flush its caches of code and branches, and wake its vector units. */
__attribute__((noinline)) static void unsettle(uint64_t value)
{
    __asm__ volatile(".rept 12000\n" FILLER ".endr" : "+r"(value) : "r"(~value) : "cc");
#ifdef __x86_64__
    for (int i = 0; i < VECTOR_LOOPS && __builtin_cpu_supports("avx2"); i++)
        __asm__ volatile("vpmullw %%ymm0, %%ymm0, %%ymm0\nvpmulhw %%ymm1, %%ymm1, %%ymm1" : : : "xmm0", "xmm1");
#endif
}

static struct probes settled_probes(double overhead, uint64_t quiet_ppm)
{
    struct probes probes = probing_take();
    for (int i = 0; i < MOST_SETTLING_PROBES && !probes_are_quiet(probes, overhead, quiet_ppm); i++)
        probes = probing_take();
    return probes;
}

void task_probe_check(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    const struct arm *arms = arms_create(request);
    uint8_t *work = allocate(arms_work_bytes(arms, request->arm_count));
    struct sample *samples = allocate(request->rounds * (request->arm_count + 1) * sizeof *samples), *next = samples;
    probing_set_up(clock, counter, request->probe_loops, request->probe_discards);
    const double overhead = clock_overhead(clock, NULL);
    struct probes settled = settled_probes(overhead, request->quiet_ppm);
    for (uint64_t round = 0; round < request->rounds; round++) {
        for (size_t index = 0; index <= request->arm_count; index++, next++) {
            const bool is_arm = index < request->arm_count;
            *next = (struct sample){.arm = is_arm ? (uint32_t)index : NO_ARM, .before = settled};
            report_running(is_arm ? (int)arms[index].asked->build : NO_BUILD);
            if (is_arm)
                arm_warm_up(&arms[index], work);
            else
                unsettle(round);
            next->inside = probing_take();
            next->after = settled = settled_probes(overhead, request->quiet_ppm);
        }
    }
    samples_write(samples, (size_t)(next - samples));
    report("overhead %.2f", overhead);
}
