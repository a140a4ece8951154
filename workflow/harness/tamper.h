/* Opens a ciphertext or signed message again and again, each time with one byte changed. */
#ifndef PQC_TAMPER_H
#define PQC_TAMPER_H

#include "exchange.h"

/* Reports a digest of the outcomes after 4, 8, 16... bytes, until all have been changed or the next
 * would take more than `cpu_ms`. With `must_notice`, an accepted change ends the process as `wrong`. */
void tamper_with(const struct exchange *valid, bool must_notice, uint64_t cpu_ms);

#endif
