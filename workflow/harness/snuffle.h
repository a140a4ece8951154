/* The block functions of Salsa20 and ChaCha20, Bernstein's Snuffle ciphers. `out` may be `key`. */
#ifndef PQC_SNUFFLE_H
#define PQC_SNUFFLE_H

#include <stdint.h>

enum { SNUFFLE_KEY = 32, SNUFFLE_BLOCK = 64 };

/* `input` is 16 bytes: the nonce and then the block's number. */
void salsa20_block(uint8_t *out, const uint8_t *key, const uint8_t *input);

/* With a nonce of zero. */
void chacha20_block(uint8_t *out, const uint8_t *key, uint32_t number);

#endif
