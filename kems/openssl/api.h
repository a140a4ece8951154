/* The NIST API over OpenSSL's libcrypto. A manifest's defines choose the algorithm. */
#ifndef PQC_OPENSSL_API_H
#define PQC_OPENSSL_API_H

#include <stddef.h>
#include <stdint.h>

/* A key is its fields one after another: FIELD(type of OSSL_PARAM, name, bytes).
 * KEY_SETTINGS are what all keys of the algorithm share. */
#if defined(X25519)
#define ALGORITHM "X25519"
#define PUBLIC_KEY(FIELD) FIELD(octet_string, "pub", 32)
/* Without the public key, OpenSSL would work it out again on every call. */
#define SECRET_KEY(FIELD) FIELD(octet_string, "priv", 32) PUBLIC_KEY(FIELD)
#define KEY_SETTINGS

#elif defined(P256)
#define ALGORITHM "EC"
#define PUBLIC_KEY(FIELD) FIELD(octet_string, "pub", 65)
#define SECRET_KEY(FIELD) FIELD(BN, "priv", 32)
#define KEY_SETTINGS OSSL_PARAM_utf8_string("group", "P-256", 5),
#define DIGEST "SHA256"
#define SIGNATURE_BYTES 72
#define SIGNATURE_LENGTH(der) ((size_t)(der)[1] + 2)

#elif defined(P384)
#define ALGORITHM "EC"
#define PUBLIC_KEY(FIELD) FIELD(octet_string, "pub", 97)
#define SECRET_KEY(FIELD) FIELD(BN, "priv", 48)
#define KEY_SETTINGS OSSL_PARAM_utf8_string("group", "P-384", 5),
#define SHARED_SECRET_BYTES 48

#elif defined(RSA_BITS)
#define ALGORITHM "RSA"
#define PUBLIC_KEY(FIELD) FIELD(BN, "n", RSA_BITS / 8)
#define SECRET_KEY(FIELD)                                                                  \
    PUBLIC_KEY(FIELD) FIELD(BN, "d", RSA_BITS / 8)                                         \
    FIELD(BN, "rsa-factor1", RSA_BITS / 16) FIELD(BN, "rsa-exponent1", RSA_BITS / 16)      \
    FIELD(BN, "rsa-factor2", RSA_BITS / 16) FIELD(BN, "rsa-exponent2", RSA_BITS / 16)      \
    FIELD(BN, "rsa-coefficient1", RSA_BITS / 16)
#define KEY_SETTINGS OSSL_PARAM_uint("bits", &(unsigned){RSA_BITS}), OSSL_PARAM_uint("e", &(unsigned){65537}),
#define DIGEST "SHA256"
#define SIGNATURE_BYTES (RSA_BITS / 8)
#define SIGNING_SETTINGS OSSL_PARAM_utf8_string("pad-mode", "pss", 3), OSSL_PARAM_utf8_string("saltlen", "digest", 6),

#elif defined(SLH_DSA)
#define ALGORITHM SLH_DSA
#define PUBLIC_KEY(FIELD) FIELD(octet_string, "pub", 2 * HASH_BYTES)
#define SECRET_KEY(FIELD) FIELD(octet_string, "priv", 4 * HASH_BYTES)
#define KEY_SETTINGS
#define DIGEST NULL
#endif

#define PLUS_BYTES(type, name, bytes) +(bytes)
#define CRYPTO_PUBLICKEYBYTES (0 PUBLIC_KEY(PLUS_BYTES))
#define CRYPTO_SECRETKEYBYTES (0 SECRET_KEY(PLUS_BYTES))
#define CRYPTO_CIPHERTEXTBYTES CRYPTO_PUBLICKEYBYTES
#ifndef SHARED_SECRET_BYTES
#define SHARED_SECRET_BYTES 32
#endif

const char *library_version(void);
const char *library_code_path(void);
int make_keypair(uint8_t *pk, uint8_t *sk);

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);

int crypto_encrypt(uint8_t *c, size_t *clen, const uint8_t *m, size_t mlen, const uint8_t *pk);
int crypto_encrypt_open(uint8_t *m, size_t *mlen, const uint8_t *c, size_t clen, const uint8_t *sk);

#endif
