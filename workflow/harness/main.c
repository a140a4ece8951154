/* `harness run` carries out the file `request` in the working folder;
 * `harness serve` does so on demand, each time in a new process. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "tasks.h"

enum { MAX_CPUS = MAX_CPU_NUMBER + 1 };

static const struct request *read_request(void)
{
    static struct request request;
    static char text[MAX_REQUEST_BYTES];
    FILE *file = fopen("request", "rb");
    if (!file)
        report_error("there is no file `request`");
    size_t bytes = fread(text, 1, sizeof text, file);
    fclose(file);
    if (bytes == sizeof text)
        report_error("the request is too long");
    size_t line = request_parse(&request, text, bytes);
    if (line)
        report_error("line %zu of the request is wrong", line);
    return &request;
}

static const struct clock *require_clock(const char *name)
{
    const struct clock *clock = clock_open(name);
    if (!clock)
        report_error("the clock %s does not open here", name);
    clock_require(clock);
    return clock;
}

static void report_place(void)
{
    static cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        report_error("cannot read the CPU affinity");
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed))
            report("allowed %zu", cpu);
    report("cpu %d", sched_getcpu());
    report("contained %d", getenv("APPTAINER_CONTAINER") || getenv("SINGULARITY_CONTAINER"));
}

static task *find_task(const char *name)
{
    static const struct {
        const char *name;
        task *run;
    } tasks[] = {
        {"calibrate", task_calibrate},
        {"checksum", task_checksum},
        {"counters", task_counters},
        {"describe", task_describe},
        {"energy", task_energy},
        {"count", task_count},
        {"footprint", task_footprint},
        {"gate", task_gate},
        {"invalid_key", task_invalid_key},
        {"meet", task_meet},
        {"paired", task_paired},
        {"probe_check", task_probe_check},
        {"reach", task_reach},
        {"sequential", task_sequential},
        {"statics", task_statics},
        {"threads", task_threads},
    };
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++)
        if (strcmp(name, tasks[i].name) == 0)
            return tasks[i].run;
    report_error("there is no task %s", name);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "serve") == 0)
        return serve(argv[0]);
    if (argc != 2 || strcmp(argv[1], "run") != 0) {
        fputs("usage: harness run|serve\n", stderr);
        return 2;
    }
    report_open();
    const struct request *request = read_request();
    task *run = find_task(request->task);
    const struct clock *clock = require_clock(request->clock);
    const struct clock *counter = request->counter[0] ? require_clock(request->counter) : NULL;
    run(request, clock, counter);
    clock_require(clock); /* it may have failed since the start */
    if (counter)
        clock_require(counter);
    report_place();
    report_done();
}
