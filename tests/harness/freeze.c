/* Preloaded, it freezes the harness's monotonic clock for a number of reads. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static int (*real)(clockid_t, struct timespec *);
    static struct timespec last;
    static long reads, first, count;
    if (!real) {
        *(void **)&real = dlsym(RTLD_NEXT, "clock_gettime");
        first = atol(getenv("FREEZE_AT"));
        count = atol(getenv("FREEZE_FOR"));
    }
    if (clock != CLOCK_MONOTONIC)
        return real(clock, time);
    reads++;
    if (reads < first || reads - first >= count)
        real(clock, &last);
    *time = last;
    return 0;
}
