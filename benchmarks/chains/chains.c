/* Dependent chains of xor and rol, one cycle each on x86-64. The probes use neither. */
#include "inner.h"

/* The chain runs on from one call to the next in r11, which the harness's loop leaves alone.
 * Otherwise the calls of a batch would overlap, and take less than their length. */
#define CHAIN(cycles, pairs)                                                              \
    static void chain_##cycles(void *slot)                                                \
    {                                                                                     \
        uint64_t loops = cycles / (2 * pairs);                                            \
        __asm__ volatile("1:\n.rept " #pairs "\nxor %1, %%r11\nrol $7, %%r11\n.endr\n"    \
                         "dec %0\njnz 1b"                                                 \
                         : "+&r"(loops)                                                   \
                         : "r"(slot)                                                      \
                         : "r11", "cc");                                                  \
    }

CHAIN(10, 5)
CHAIN(300, 50)
CHAIN(3000, 50)
CHAIN(30000, 50)
CHAIN(300000, 50)
CHAIN(1000000, 50)
CHAIN(3000000, 50)
CHAIN(30000000, 50)
CHAIN(300000000, 50)
CHAIN(3000000000, 50)

static void draw(void *slot) { (void)slot; }

#define ENTRY(cycles) {"chain_" #cycles, 1, draw, chain_##cycles, PQC_KEEPS_INPUT}

const struct pqc_inner pqc_inner_operations[] = {
    ENTRY(10),      ENTRY(300),      ENTRY(3000),      ENTRY(30000),      ENTRY(300000), ENTRY(1000000),
    ENTRY(3000000), ENTRY(30000000), ENTRY(300000000), ENTRY(3000000000), {NULL, 0, NULL, NULL, 0},
};

const char *pqc_check_inner(pqc_emit emit)
{
    (void)emit;
    return NULL; /* they have no output */
}
