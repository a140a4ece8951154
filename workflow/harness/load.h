#ifndef PQC_LOAD_H
#define PQC_LOAD_H

#include "adapter/scheme.h"
#include "request.h"

/* Loads a private copy of a build, and connects it to the seeded stream. */
const struct pqc_scheme *load_build(const char *file);

/* For a task that takes one build, which gets the blame for any crash from here on. */
const struct pqc_scheme *load_only_build(const struct request *request);

#endif
