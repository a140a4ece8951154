/* What AWS-LC's glue shares between ML-KEM and ML-DSA. Include it after the family's header. */
#include <openssl/evp.h>

#include "crypto/fipsmodule/cpucap/internal.h"

const char *LIBRARY(version)(void) { return AWSLC_VERSION_NUMBER_STRING; }

/* `has_avx2_arithmetic` is the family's own condition. Four-way Keccak needs only AVX2. */
#if defined(OPENSSL_X86_64)
#define CODE_PATH(has_avx2_arithmetic) \
    ((has_avx2_arithmetic) ? "AVX2" : CRYPTO_is_AVX2_capable() ? "portable fallback, with AVX2 Keccak" : "portable fallback")
#elif defined(OPENSSL_AARCH64)
#define CODE_PATH(has_avx2_arithmetic) (CRYPTO_is_NEON_capable() ? "NEON" : "portable fallback")
#else
#define CODE_PATH(has_avx2_arithmetic) "portable"
#endif

/* Writes both halves of a new key, which may be null, and frees it. */
static int export_and_free(uint8_t *public_key, uint8_t *secret_key, EVP_PKEY *pair)
{
    size_t public_bytes = CRYPTO_PUBLICKEYBYTES, secret_bytes = CRYPTO_SECRETKEYBYTES;
    const int done = pair && EVP_PKEY_get_raw_public_key(pair, public_key, &public_bytes) &&
                     EVP_PKEY_get_raw_private_key(pair, secret_key, &secret_bytes);
    EVP_PKEY_free(pair);
    return !done;
}
