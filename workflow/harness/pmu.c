#include "pmu.h"

#include <dirent.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>

enum { TYPE_SHIFT = 32 }; /* PERF_PMU_TYPE_SHIFT, which headers before Linux 5.13 lack */

static FILE *open_attribute(const char *devices, const char *pmu, const char *attribute)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s/%s", devices, pmu, attribute);
    return length > 0 && length < (int)sizeof path ? fopen(path, "r") : NULL;
}

/* The list has the form 0-15,20. */
static bool lists_cpu(FILE *list, int cpu)
{
    for (int first, last; fscanf(list, "%d,", &first) == 1;) {
        if (fscanf(list, "-%d,", &last) != 1)
            last = first;
        if (first <= cpu && cpu <= last)
            return true;
    }
    return false;
}

uint32_t pmu_of_cpu(const char *devices, int cpu)
{
    DIR *folder = opendir(devices);
    if (!folder)
        return 0;
    unsigned kinds = 0, found = 0;
    for (const struct dirent *pmu; (pmu = readdir(folder));) {
        FILE *cpus = open_attribute(devices, pmu->d_name, "cpus"); /* only a core's PMU has this */
        if (!cpus)
            continue;
        kinds++;
        FILE *type = lists_cpu(cpus, cpu) ? open_attribute(devices, pmu->d_name, "type") : NULL;
        if (type) {
            if (fscanf(type, "%u", &found) != 1)
                found = 0;
            fclose(type);
        }
        fclose(cpus);
    }
    closedir(folder);
    return kinds > 1 ? found : 0;
}

uint64_t pmu_config(uint32_t type, uint64_t config)
{
    if (type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE)
        return config;
    return config | (uint64_t)pmu_of_cpu("/sys/bus/event_source/devices", sched_getcpu()) << TYPE_SHIFT;
}
