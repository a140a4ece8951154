/* Loaded keys for the toy KEM. FAULT_* plant faults. */
#include "loaded.h"

#include <stdlib.h>
#include <string.h>

static int held;

size_t crypto_loaded_public_key_bytes(void) { return sizeof(uint8_t *); }

int crypto_load_public_key(void *key, const uint8_t *bytes)
{
    if (++held > 64) /* the harness must release what it loads */
        abort();
    *(uint8_t **)key = memcpy(malloc(CRYPTO_PUBLICKEYBYTES), bytes, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

void crypto_release_public_key(void *key)
{
    held--;
    free(*(uint8_t **)key);
}

int crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, void *key)
{
    crypto_kem_enc(ct, ss, *(uint8_t **)key);
#ifdef FAULT_SPOILS_KEY
    **(uint8_t **)key ^= 1;
#endif
    return 0;
}

int crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, void *key)
{
#ifdef FAULT_DOES_NOTHING
    if (key)
        return 0;
#endif
    return crypto_kem_dec(ss, ct, *(uint8_t **)key);
}
