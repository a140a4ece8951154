/* A processor with two kinds of core has a performance monitoring unit (PMU) for each. */
#ifndef PQC_PMU_H
#define PQC_PMU_H

#include <stdint.h>

/* The perf_event type of the PMU under `devices` that serves `cpu`; 0 if all cores share one. */
uint32_t pmu_of_cpu(const char *devices, int cpu);

/* An event's `config`, directed to the PMU of the CPU that this process is pinned to. Without
 * that, the kernel opens it on the large cores' PMU, and it counts nothing on the small ones. */
uint64_t pmu_config(uint32_t type, uint64_t config);

#endif
