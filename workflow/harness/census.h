/* Times an arm roughly on many inputs, quiet or not. Where a cost depends on the input, that shows
 * how the inputs are distributed, and a few quiet samples of the same inputs then give the scale. */
#ifndef PQC_CENSUS_H
#define PQC_CENSUS_H

#include "arm.h"
#include "clock.h"
#include "sample.h"

/* Writes `census` samples for each of the arm's own, and returns the end of them. */
struct sample *census_take(const struct arm *arm, uint32_t index, const struct clock *clock,
                           const struct clock *counter, struct sample *next);

#endif
