/* X25519 as a KEM, from AWS-LC or BoringSSL. Keys are laid out as in ../openssl/api.h. */
#ifndef PQC_X25519_H
#define PQC_X25519_H

#include <stdint.h>

#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 64 /* the scalar, and then the public key */
#define CRYPTO_CIPHERTEXTBYTES 32
#define CRYPTO_BYTES 32

#ifdef __cplusplus
extern "C" {
#endif

/* As library.h describes them. */
const char *crypto_version(void);
const char *crypto_code_path(void);

int crypto_kem_keypair(uint8_t *public_key, uint8_t *secret_key);
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key);
int crypto_kem_dec(uint8_t *secret, const uint8_t *ciphertext, const uint8_t *secret_key);

#ifdef __cplusplus
}
#endif

#endif
