/* X-Wing's sizes and functions. Keys and ciphertexts are ML-KEM-768's, followed by X25519's. */
#ifndef PQC_X_WING_H
#define PQC_X_WING_H

#include <stddef.h>
#include <stdint.h>

#define XWING_CRYPTO_PUBLICKEYBYTES 1216
#define XWING_CRYPTO_SECRETKEYBYTES 32
#define XWING_CRYPTO_CIPHERTEXTBYTES 1120
#define XWING_CRYPTO_BYTES 32

int XWING_crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int XWING_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int XWING_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

size_t XWING_crypto_loaded_public_key_bytes(void);
size_t XWING_crypto_loaded_secret_key_bytes(void);
int XWING_crypto_load_public_key(void *key, const uint8_t *pk);
int XWING_crypto_load_secret_key(void *key, const uint8_t *sk);
void XWING_crypto_release_public_key(void *key);
void XWING_crypto_release_secret_key(void *key);
int XWING_crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, void *key);
int XWING_crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, void *key);

#endif
