#ifndef PQC_SORTING_H
#define PQC_SORTING_H

#include <stdlib.h>

/* Compares two doubles, or two records that begin with one. */
static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values, of which there is at least one. */
static inline double lower_quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)(share * (double)(count - 1))];
}

#endif
