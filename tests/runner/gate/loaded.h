#include <stddef.h>

#include "api.h"

size_t crypto_loaded_public_key_bytes(void);
int crypto_load_public_key(void *key, const uint8_t *bytes);
void crypto_release_public_key(void *key);
#define crypto_loaded_secret_key_bytes crypto_loaded_public_key_bytes
#define crypto_load_secret_key crypto_load_public_key
#define crypto_release_secret_key crypto_release_public_key
int crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, void *key);
int crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, void *key);
