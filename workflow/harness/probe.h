/* Work of known length, timed beside each sample. `loops` is at least 1. */
#ifndef PQC_PROBE_H
#define PQC_PROBE_H

#include <stdint.h>

#define PROBE_UNROLL 20

/* One chain of PROBE_UNROLL dependent multiplications per loop. It hardly feels a
 * busy sibling thread, so it tells how many ticks a core cycle takes. */
void probe_latency(uint64_t loops);

/* Four chains of 2 * PROBE_UNROLL additions per loop, with as many no-ops. They fill
 * every dispatch slot, so any work on a sibling thread slows them. Additions alone
 * leave a wide core room for a sibling that costs real code a tenth. */
void probe_throughput(uint64_t loops);

/* One chain of PROBE_UNROLL one-cycle instructions per loop, against which the
 * latency of a multiplication is checked. */
void probe_unit_chain(uint64_t loops);

#endif
