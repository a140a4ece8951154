#include "inner.h"

#include "known.h"

static void draw(void *slot) { pqc_random(slot, 64); }
static void run_kernel(void *slot) { (void)slot, kernel(); }
static void run_twice(void *slot) { (void)slot, twice(); }
static void run_loops(void *slot) { loops(slot); }
static void run_repeat(void *slot) { (void)slot, repeat(10); }

const struct pqc_inner pqc_inner_operations[] = {
    {"kernel", 64, draw, run_kernel, PQC_KEEPS_INPUT},
    {"twice", 64, draw, run_twice, PQC_KEEPS_INPUT},
    {"loops", sizeof(struct numbers), draw, run_loops, PQC_KEEPS_INPUT},
    {"repeat", 64, draw, run_repeat, PQC_KEEPS_INPUT},
    {0},
};

const char *pqc_check_inner(pqc_emit emit) { return (void)emit, NULL; }
