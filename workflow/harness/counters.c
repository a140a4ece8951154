/* Counts the request's events, as one group and in user space only, around each batch of each arm.
 * With no arms it counts around a short loop, which shows whether the group works here. */
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arm.h"
#include "pmu.h"
#include "probe.h"
#include "random.h"
#include "report.h"
#include "sample.h"
#include "tasks.h"

enum { EMPTY_WINDOWS = 5, TRIAL_LOOPS = 100000 };

/* What a read of the group gives. It was multiplexed if it ran for less time than it was enabled. */
struct reading {
    uint64_t events, enabled_ns, running_ns, counts[MAX_EVENTS];
};

struct window {
    struct reading before, after;
};

/* Gives the group's leader, or -1 with errno set. */
static int open_group(const struct request *request)
{
    int leader = -1;
    for (size_t i = 0; i < request->event_count; i++) {
        struct perf_event_attr event = {
            .size = sizeof event,
            .type = (uint32_t)request->events[i].type,
            .config = pmu_config((uint32_t)request->events[i].type, request->events[i].config),
            .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .disabled = i == 0,
            .exclude_kernel = 1,
            .exclude_hv = 1,
        };
        const int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, leader, 0);
        if (fd < 0)
            return -1;
        if (i == 0)
            leader = fd;
    }
    return ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP) == 0 ? leader : -1;
}

static void read_group(int leader, struct reading *reading)
{
    if (read(leader, reading, sizeof *reading) <= 0)
        report_error("the perf_event counters cannot be read");
}

/* `arm` is null for an empty window, which counts what reading itself costs. */
__attribute__((noinline)) static void take_window(int leader, const struct arm *arm, uint8_t *work,
                                                  struct window *window)
{
    read_group(leader, &window->before);
    if (arm)
        arm_run(arm, work);
    read_group(leader, &window->after);
}

static void report_window(size_t arm, uint64_t calls, const struct window *window)
{
    const struct reading *before = &window->before, *after = &window->after;
    char counts[MAX_EVENTS * 21 + 1] = "", *end = counts;
    for (size_t i = 0; i < after->events; i++)
        end += sprintf(end, " %" PRIu64, after->counts[i] - before->counts[i]);
    report("window %zu %" PRIu64 " %" PRIu64 " %" PRIu64 "%s", arm, calls, after->enabled_ns - before->enabled_ns,
           after->running_ns - before->running_ns, counts);
}

static void count_arm(int leader, const struct arm *arm, size_t index, uint8_t *work)
{
    const uint64_t samples = arm->asked->samples;
    struct window *windows = allocate((samples + EMPTY_WINDOWS) * sizeof *windows);
    report_running((int)arm->asked->build);
    take_window(leader, NULL, work, windows); /* discarded: the first read is a cold one */
    arm_warm_up(arm, work);
    for (uint64_t input = 0; input < samples; input++) {
        arm_stage(arm, work, input);
        take_window(leader, arm, work, &windows[input]);
        arm_check(arm, work, input);
    }
    report_running(NO_BUILD);
    for (size_t i = 0; i < EMPTY_WINDOWS; i++)
        take_window(leader, NULL, work, &windows[samples + i]);
    for (size_t i = 0; i < samples + EMPTY_WINDOWS; i++)
        report_window(index, i < samples ? arm->asked->batch : 0, &windows[i]);
}

static void try_group(int leader)
{
    struct window window;
    read_group(leader, &window.before);
    probe_latency(TRIAL_LOOPS);
    read_group(leader, &window.after);
    report_window(0, 1, &window);
}

void task_counters(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock, (void)counter;
    samples_write(&(struct sample){0}, 0); /* nothing is timed */
    const int leader = open_group(request);
    if (leader < 0) {
        report("refused %d", errno);
        return;
    }
    if (request->arm_count == 0)
        try_group(leader);
    const struct arm *arms = arms_create(request);
    uint8_t *work = allocate(arms_work_bytes(arms, request->arm_count));
    size_t *order = allocate(request->arm_count * sizeof *order);
    uint64_t state = random_derive(request->seed, ORDER_STREAM);
    random_order(&state, order, request->arm_count);
    for (size_t i = 0; i < request->arm_count; i++)
        count_arm(leader, &arms[order[i]], order[i], work);
}
