/* One exchange (keygen, seal, open) with its buffers and the seeds of its coins. */
#ifndef PQC_EXCHANGE_H
#define PQC_EXCHANGE_H

#include <stdbool.h>

#include "adapter/scheme.h"

enum { LINE = 64 }; /* the bytes of a cache line */
enum step { KEYGEN, SEAL, OPEN, STEPS };

struct exchange {
    struct pqc_exchange data;
    const struct pqc_scheme *scheme;
    uint64_t seeds[STEPS];
    size_t sealed_room;
    void *key;  /* memory for a loaded key, in the operations that have one */
    int failed; /* nonzero once a step has returned an error */
};

const char *step_name(const struct pqc_scheme *scheme, enum step step);

/* Whether seal or open reads the secret key, and not the public one. */
bool step_reads_secret_key(const struct pqc_scheme *scheme, enum step step);

/* Each takes a `struct exchange`, and gives the same output whenever it is called. */
extern void (*const step_runners[STEPS])(void *exchange);

size_t exchange_bytes(const struct pqc_scheme *scheme, size_t message_bytes);

/* Lays out an empty exchange in `exchange_bytes` of memory, aligned to 64. */
struct exchange *exchange_place(void *memory, const struct pqc_scheme *scheme, size_t message_bytes);
struct exchange *exchange_new(const struct pqc_scheme *scheme, size_t message_bytes);

/* Chooses the message and the coins of seal and open. */
void exchange_choose(struct exchange *exchange, uint64_t seed);

/* Copies what `step` reads from a finished exchange. */
void exchange_copy_inputs(struct exchange *to, const struct exchange *from, enum step step);

bool exchange_same_output(const struct exchange *a, const struct exchange *b, enum step step);
bool exchange_opened_right(const struct exchange *exchange);

/* Ends the process as `wrong` if `step` returned an error or wrote out of bounds. */
void exchange_require_valid(const struct exchange *exchange, enum step step);

#endif
