/* Seeded randomness. It is fast and repeatable, and no use for secrets. */
#ifndef PQC_RANDOM_H
#define PQC_RANDOM_H

#include <stddef.h>
#include <stdint.h>

uint64_t random_next(uint64_t *state);

/* The first index for each purpose, far enough apart that no two share a stream. */
enum {
    KEY_STREAMS = 1 << 20,
    INPUT_STREAMS = 2 << 20,
    LOAD_STREAM = 3 << 20,
    ORDER_STREAM = 4 << 20,
    KEPT_KEY_STREAMS = 5 << 20
};

/* The seed of the index-th stream under `seed`. */
uint64_t random_derive(uint64_t seed, uint64_t index);

/* Writes 0 to count - 1 in a random order. */
void random_order(uint64_t *state, size_t *order, size_t count);

/* The calling thread's stream, which schemes draw from. */
void random_reseed(uint64_t seed);
void random_fill(uint8_t *out, size_t bytes);

#endif
