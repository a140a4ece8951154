/* What a manifest's file of inner operations includes and defines. */
#ifndef PQC_INNER_H
#define PQC_INNER_H

#include "binding.h"
#include "scheme.h"

#define PQC_JOIN_(a, b) a##b
#define PQC_JOIN(a, b) PQC_JOIN_(a, b)
/* A name of the scheme's, behind its implementation's prefix. */
#define PQC_NAME(name) PQC_JOIN(PQC_PREFIX, name)

enum { PQC_KEEPS_INPUT, PQC_IN_PLACE };

void pqc_random(uint8_t *out, size_t bytes);

extern const struct pqc_inner pqc_inner_operations[];
extern const struct pqc_turns pqc_turns; /* if the manifest defines PQC_TAKES_TURNS */

/* Returns null, or what is wrong. Whatever it emits must be the same from every
 * variant. The gate calls it under many seeds. */
const char *pqc_check_inner(pqc_emit emit);

#endif
