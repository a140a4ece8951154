/* X25519 through the interface that AWS-LC and BoringSSL share, and that their TLS code calls. */
#include "x25519.h"

#include <openssl/curve25519.h>
#include <string.h>

int randombytes(uint8_t *out, size_t bytes);

/* X25519_keypair with the harness's coins. The scalar is stored clamped, as OpenSSL stores it. */
static void generate(uint8_t *public_key, uint8_t *scalar)
{
    randombytes(scalar, X25519_PRIVATE_KEY_LEN);
    scalar[0] &= 0xf8;
    scalar[31] = (scalar[31] & 0x7f) | 0x40;
    X25519_public_from_private(public_key, scalar);
}

int crypto_kem_keypair(uint8_t *public_key, uint8_t *secret_key)
{
    generate(public_key, secret_key);
    memcpy(secret_key + X25519_PRIVATE_KEY_LEN, public_key, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key)
{
    uint8_t scalar[X25519_PRIVATE_KEY_LEN];
    generate(ciphertext, scalar);
    return !X25519(secret, scalar, public_key);
}

int crypto_kem_dec(uint8_t *secret, const uint8_t *ciphertext, const uint8_t *secret_key)
{
    return !X25519(secret, secret_key, ciphertext);
}

/* BoringSSL can be asked only from C++, in x25519-boringssl.cc. */
#ifdef OPENSSL_IS_AWSLC
#include "crypto/fipsmodule/cpucap/internal.h"

const char *crypto_version(void) { return AWSLC_VERSION_NUMBER_STRING; }

const char *crypto_code_path(void)
{
#if defined(OPENSSL_X86_64)
    return CRYPTO_is_BMI2_capable() && CRYPTO_is_ADX_capable() ? "ADX" : "fallback to assembly without ADX";
#elif defined(OPENSSL_AARCH64)
    return "assembly";
#else
    return "portable";
#endif
}
#endif
