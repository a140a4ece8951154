#include "clock.h"

#include <linux/perf_event.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "pmu.h"
#include "probe.h"
#include "report.h"

static uint64_t read_posix(clockid_t id)
{
    struct timespec now = {0, 0};
    clock_gettime(id, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t monotonic_raw(void) { return read_posix(CLOCK_MONOTONIC); }

/* Every wait is measured with this, and would never end if it froze. */
uint64_t wall_ns(void)
{
    enum { MOST_REPEATS = 200, LONGEST_STEP_US = 20000 };
    static _Thread_local uint64_t previous, repeats;
    const uint64_t now = monotonic_raw();
    repeats = now == previous ? repeats + 1 : 0;
    previous = now;
    if (repeats == MOST_REPEATS && usleep(LONGEST_STEP_US) == 0 && monotonic_raw() == now)
        report_error("the clock monotonic stalls");
    repeats %= MOST_REPEATS;
    return now;
}

uint64_t cpu_ns(void) { return read_posix(CLOCK_THREAD_CPUTIME_ID); }

#if defined(__x86_64__)
#define NATIVE_CLOCK "tsc"
#define FENCE() __asm__ volatile("lfence" ::: "memory")
static uint64_t native_raw(void) { return __builtin_ia32_rdtsc(); }
#elif defined(__aarch64__)
#define NATIVE_CLOCK "cntvct"
#define FENCE() __asm__ volatile("isb" ::: "memory")
static uint64_t native_raw(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
#define FENCE() __sync_synchronize()
#endif

#define FENCED(name, raw)       \
    static uint64_t name(void)  \
    {                           \
        FENCE();                \
        uint64_t ticks = raw(); \
        FENCE();                \
        return ticks;           \
    }

#ifdef NATIVE_CLOCK
FENCED(native_fenced, native_raw)
#endif
FENCED(monotonic_fenced, monotonic_raw)

static int event_fd = -1;

static const volatile struct perf_event_mmap_page *event_page;

/* Reads the counter with no system call, by the protocol of perf_event_open(2). */
static bool read_in_user_space(uint64_t *count)
{
#ifdef __x86_64__
    while (event_page && event_page->cap_user_rdpmc) {
        const uint32_t sequence = event_page->lock, index = event_page->index;
        const unsigned unused_bits = 64u - event_page->pmc_width;
        if (index == 0)
            break;
        FENCE();
        const int64_t raw = (int64_t)(__builtin_ia32_rdpmc((int)index - 1) << unused_bits) >> unused_bits;
        FENCE();
        *count = (uint64_t)(event_page->offset + raw);
        if (event_page->lock == sequence)
            return true;
    }
#endif
    (void)count;
    return false;
}

static uint64_t event_read(void)
{
    uint64_t count;
    if (read_in_user_space(&count))
        return count;
    /* A pinned event is never multiplexed: one that lost its counter reads as end of file. */
    if (read(event_fd, &count, sizeof count) != sizeof count)
        report_error("the perf_event counter stopped counting");
    return count;
}

static int event_open(uint32_t type, uint64_t config)
{
    struct perf_event_attr event = {.size = sizeof event, .type = type, .config = pmu_config(type, config)};
    event.pinned = event.exclude_kernel = event.exclude_hv = 1;
    event_fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    void *page = mmap(NULL, (size_t)sysconf(_SC_PAGESIZE), PROT_READ, MAP_SHARED, event_fd, 0);
    event_page = page == MAP_FAILED ? NULL : page;
    uint64_t count;
    return event_fd >= 0 && read(event_fd, &count, sizeof count) == sizeof count;
}

const struct clock *clock_open(const char *name)
{
    static const struct clock monotonic = {"monotonic", monotonic_fenced, monotonic_raw};
    static const struct clock cycles = {"cycles", event_read, event_read};
    static const struct clock task = {"task-clock", event_read, event_read};
#ifdef NATIVE_CLOCK
    static const struct clock native = {NATIVE_CLOCK, native_fenced, native_raw};
    if (strcmp(name, native.name) == 0)
        return &native;
#endif
    if (strcmp(name, cycles.name) == 0)
        return event_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) ? &cycles : NULL;
    if (strcmp(name, task.name) == 0)
        return event_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ? &task : NULL;
    return strcmp(name, monotonic.name) == 0 ? &monotonic : NULL;
}

static sigjmp_buf trapped;
static void on_trap(int signal) { siglongjmp(trapped, signal); }

static const char *fault_in_readings(const struct clock *clock)
{
    uint64_t previous = clock->read();
    for (int i = 0; i < 8; i++) {
        probe_latency(1000); /* 10 microseconds or more: far above a usable clock's step */
        uint64_t now = clock->read();
        if (now == 0)
            return "reads zero";
        if (now <= previous)
            return now == previous ? "stalls" : "runs backwards";
        previous = now;
    }
    return NULL;
}

const char *clock_fault(const struct clock *clock)
{
    struct sigaction catch = {.sa_handler = on_trap}, old_segv, old_ill;
    const char *volatile fault = "traps when it is read";
    sigaction(SIGSEGV, &catch, &old_segv);
    sigaction(SIGILL, &catch, &old_ill);
    if (sigsetjmp(trapped, 1) == 0)
        fault = fault_in_readings(clock);
    sigaction(SIGSEGV, &old_segv, NULL);
    sigaction(SIGILL, &old_ill, NULL);
    return fault;
}

void clock_require(const struct clock *clock)
{
    const char *fault = clock_fault(clock);
    if (fault)
        report_error("the clock %s %s", clock->name, fault);
}

void clock_require_progress(const struct clock *clock, uint64_t ticks)
{
    if ((int64_t)ticks <= 0)
        report_error("the clock %s %s", clock->name, ticks ? "runs backwards" : "stalls");
}

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

double clock_step(const struct clock *clock)
{
    /* Time waits of many lengths. The step is the usual gap between the values
     * that occur, where values one apart are one step that is not a whole number. */
    enum { READINGS = 4000 };
    static uint64_t readings[READINGS], gaps[READINGS];
    for (size_t i = 0; i < READINGS; i++) {
        uint64_t start = clock->read();
        probe_unit_chain(1 + i % 200);
        readings[i] = clock->read() - start;
    }
    qsort(readings, READINGS, sizeof *readings, ascending);
    size_t count = 0, adjacent = 0;
    for (size_t i = 1; i < READINGS * 9 / 10; i++) {
        uint64_t gap = readings[i] - readings[i - 1];
        if (gap == 1)
            adjacent++;
        else if (gap > 1)
            gaps[count++] = gap;
    }
    if (count == 0 || adjacent > 2 * count)
        return 1;
    qsort(gaps, count, sizeof *gaps, ascending);
    return (double)gaps[count / 2];
}

double clock_overhead(const struct clock *clock, const struct clock *inner)
{
    enum { READINGS = 400 };
    uint64_t readings[READINGS];
    for (size_t i = 0; i < READINGS; i++) {
        probe_unit_chain(1 + i % 7); /* start at any phase of a coarse clock */
        uint64_t start = clock->read();
        if (inner) {
            inner->read();
            inner->read();
        }
        readings[i] = clock->read() - start;
    }
    /* A mean resolves less than one step; the slowest readings are interrupts. */
    qsort(readings, READINGS, sizeof *readings, ascending);
    const size_t kept = READINGS * 97 / 100;
    double sum = 0;
    for (size_t i = 0; i < kept; i++)
        sum += (double)readings[i];
    return sum / (double)kept;
}
