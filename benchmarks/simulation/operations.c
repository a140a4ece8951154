/* Operations with the costs of ML-KEM's in AVX2, times SCALE. */
#include "inner.h"
#include "world.h"

#ifndef SETTLING_LOOPS
#define SETTLING_LOOPS 100
#endif

static void run(double cycles)
{
    static double bias; /* of this process */
    if (!bias)
        bias = 1 + 0.004 * (chance((uint64_t)world()->now_ns) - 0.5);
    work(cycles * SCALE * bias, 0.97);
    if (cycles >= 8000)
        world()->unsettled_loops = SETTLING_LOOPS;
}

static void draw(void *slot) { (void)slot; }

#define EVERY(DO) DO(50) DO(100) DO(200) DO(250) DO(1250) DO(2000) DO(3600) DO(8000) DO(16000) DO(17000) \
    DO(27000) DO(28000) DO(33000)
#define DEFINE(cycles) static void work_##cycles(void *slot) { (void)slot, run(cycles); }
#define ENTRY(cycles) {"work_" #cycles, 1, draw, work_##cycles, PQC_KEEPS_INPUT},

EVERY(DEFINE)
const struct pqc_inner pqc_inner_operations[] = {EVERY(ENTRY){NULL, 0, NULL, NULL, 0}};

const char *pqc_check_inner(pqc_emit emit)
{
    (void)emit;
    return NULL;
}
