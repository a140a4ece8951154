/* Prints the share of half a second in which a plain loop ran within 5% of its best speed.
 * It has nothing in common with the harness, so it is a second opinion on the probes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_BURSTS = 1 << 18, WORDS = 1024, PASSES = 40 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

/* Its steps are independent, so it fills the core and any sibling thread slows it. */
static void burst(void)
{
    static uint64_t words[WORDS];
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < WORDS; i++)
            words[i] += (words[i] >> 7 ^ words[i] << 9) + i;
        __asm__ volatile("" : : "r"(words) : "memory");
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    static double seconds[MOST_BURSTS];
    double total = 0, steady = 0;
    size_t count = 0;
    while (total < 0.5 && count < MOST_BURSTS) {
        const double began = now();
        burst();
        total += seconds[count++] = now() - began;
    }
    qsort(seconds, count, sizeof *seconds, ascending);
    for (size_t i = 0; i < count && seconds[i] <= 1.05 * seconds[count / 100]; i++)
        steady += seconds[i];
    printf("%f\n", steady / total);
}
