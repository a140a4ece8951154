/* What one harness process can be asked to do. `counter` may be null. */
#ifndef PQC_TASKS_H
#define PQC_TASKS_H

#include "clock.h"
#include "request.h"

typedef void task(const struct request *request, const struct clock *clock, const struct clock *counter);

task task_checksum, task_describe, task_gate, task_invalid_key, task_meet, task_reach;
task task_calibrate, task_paired, task_probe_check, task_sequential;
/* The passes besides the timing. */
task task_count, task_counters, task_energy, task_footprint, task_statics, task_threads;

/* Runs `program` once for each line of standard input; see serve.c. */
int serve(char *program);

#endif
