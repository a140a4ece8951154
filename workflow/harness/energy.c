/* Reads energy counters, the files zone0, zone1..., around long windows: one of sleep; for each
 * arm, one of calls and one of only preparing their inputs; and one of sleep again. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "arm.h"
#include "random.h"
#include "report.h"
#include "sample.h"
#include "tasks.h"

enum { SETTLING = 5 /* a window is this many times its run-in */ };
enum activity { IDLE, STAGING, CALLS };

struct reading {
    uint64_t wall_ns, cpu_ns, microjoules[MAX_ZONES];
};

/* False, with errno set, if a zone cannot be read. */
static bool take_reading(const struct request *request, struct reading *reading)
{
    for (unsigned zone = 0; zone < request->zones; zone++) {
        char name[16];
        snprintf(name, sizeof name, "zone%u", zone);
        FILE *file = fopen(name, "r");
        if (!file)
            return false;
        errno = EINVAL; /* stands if the file holds no number */
        const int fields = fscanf(file, "%" SCNu64, &reading->microjoules[zone]);
        fclose(file);
        if (fields != 1)
            return false;
    }
    reading->wall_ns = wall_ns();
    reading->cpu_ns = cpu_ns();
    return true;
}

/* Gives the number of batches that were staged, and run if the activity is CALLS. */
static uint64_t keep_up(enum activity activity, const struct arm *arm, uint8_t *work, uint64_t ns)
{
    uint64_t batches = 0;
    for (uint64_t now = wall_ns(), end = now + ns; now < end; now = wall_ns()) {
        if (activity == IDLE) {
            nanosleep(&(struct timespec){(time_t)((end - now) / 1000000000), (long)((end - now) % 1000000000)}, NULL);
            continue;
        }
        arm_stage(arm, work, batches++);
        if (activity == CALLS)
            arm_run(arm, work);
    }
    return batches;
}

static bool take_window(const struct request *request, enum activity activity, const struct arm *arms, size_t index,
                        uint8_t *work)
{
    static const char *const names[] = {"idle", "staging", "calls"};
    const struct arm *arm = &arms[index];
    const uint64_t ns = request->window_us * 1000;
    struct reading before, after;
    /* Power lags a change of load. A call too long to warm up on dwarfs that lag. */
    if (activity != CALLS || arm->asked->warm_ups)
        keep_up(activity, arm, work, ns / SETTLING);
    if (!take_reading(request, &before))
        return false;
    const uint64_t batches = keep_up(activity, arm, work, ns);
    if (!take_reading(request, &after))
        return false;
    if (activity == CALLS && batches)
        arm_check(arm, work, batches - 1);
    for (unsigned zone = 0; zone < request->zones; zone++)
        report("window %zu %s %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, index, names[activity], zone,
               batches, after.wall_ns - before.wall_ns, after.cpu_ns - before.cpu_ns, before.microjoules[zone],
               after.microjoules[zone]);
    return true;
}

static bool take_windows(const struct request *request)
{
    const struct arm *arms = arms_create(request);
    uint8_t *work = allocate(arms_work_bytes(arms, request->arm_count));
    size_t *order = allocate(request->arm_count * sizeof *order);
    uint64_t state = random_derive(request->seed, ORDER_STREAM);
    random_order(&state, order, request->arm_count);
    if (!take_window(request, IDLE, arms, 0, work))
        return false;
    for (size_t i = 0; i < request->arm_count; i++) {
        report_running((int)arms[order[i]].asked->build);
        arm_warm_up(&arms[order[i]], work);
        if (!take_window(request, CALLS, arms, order[i], work) || !take_window(request, STAGING, arms, order[i], work))
            return false;
    }
    report_running(NO_BUILD);
    return take_window(request, IDLE, arms, 0, work);
}

void task_energy(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock, (void)counter;
    samples_write(&(struct sample){0}, 0); /* nothing is timed */
    if (!take_windows(request))
        report("refused %d", errno);
}
