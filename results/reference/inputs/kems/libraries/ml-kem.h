/* ML-KEM from a library. SET is 512, 768 or 1024. */
#ifndef PQC_ML_KEM_H
#define PQC_ML_KEM_H

#define FAMILY_PREFIX glue_ml_kem_
#include "library.h"

#define CRYPTO_PUBLICKEYBYTES (384 * (SET / 256) + 32)
#define CRYPTO_SECRETKEYBYTES (768 * (SET / 256) + 96)
#define CRYPTO_CIPHERTEXTBYTES (SET == 512 ? 768 : SET == 768 ? 1088 : 1568)
#define CRYPTO_BYTES 32
enum { SEED_BYTES = 64, COIN_BYTES = 32 };

#ifdef __cplusplus
extern "C" {
#endif

int LIBRARY(encaps_loaded)(uint8_t *ciphertext, uint8_t *secret, void *key, const uint8_t *coins);
int LIBRARY(decaps_loaded)(uint8_t *secret, const uint8_t *ciphertext, void *key);
/* Glue defines these only if the library has an interface for a key that is used once. */
int LIBRARY(encaps)(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key, const uint8_t *coins);
int LIBRARY(decaps)(uint8_t *secret, const uint8_t *ciphertext, const uint8_t *secret_key);

int crypto_kem_keypair(uint8_t *public_key, uint8_t *secret_key);
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key);
int crypto_kem_enc_loaded(uint8_t *ciphertext, uint8_t *secret, void *key);
#define crypto_kem_dec LIBRARY(decaps)
#define crypto_kem_dec_loaded LIBRARY(decaps_loaded)

#ifdef __cplusplus
}
#endif

#endif
