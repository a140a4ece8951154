/* The exchanges that a process takes its inputs from: first the timed ones, then the warm-up's. */
#ifndef PQC_POOL_H
#define PQC_POOL_H

#include "exchange.h"
#include "request.h"

struct exchange **pool_draw(const struct request *request, const struct build_request *owner, uint64_t seed);

/* Gives `x` the coins and the message of the pool's entry `number`, which may lie beyond the pool. */
void pool_choose(struct exchange *x, uint64_t seed, uint64_t number);

#endif
