/* What BoringSSL's glue shares between ML-KEM and ML-DSA. Include it after the family's header, with
 * PUBLIC(name) and INTERNAL(name) defined to name the set's public and internal functions.
 * The public interface keeps a secret key as a seed, so the expanded form needs internal ones. */
#include <openssl/bytestring.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "crypto/fipsmodule/bcm_interface.h"
#include "crypto/fipsmodule/keccak/internal.h"
#pragma GCC diagnostic pop

using PublicKey = PUBLIC(public_key);
using SecretKey = PUBLIC(private_key);

#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

/* BoringSSL has no release numbers. */
const char *LIBRARY(version)(void) { return "API " QUOTE(BORINGSSL_API_VERSION); }

const char *LIBRARY(code_path)(void)
{
#if defined(HAVE_KECCAK_X4) && defined(OPENSSL_X86_64)
    return bssl::BORINGSSL_have_keccak_x4() ? "portable, with AVX2 Keccak" : "portable fallback";
#else
    return "portable";
#endif
}

size_t LIBRARY(loaded_public_key_bytes)(void) { return sizeof(PublicKey); }
size_t LIBRARY(loaded_secret_key_bytes)(void) { return sizeof(SecretKey); }

int LIBRARY(load_public_key)(void *key, const uint8_t *bytes)
{
    CBS in;
    CBS_init(&in, bytes, CRYPTO_PUBLICKEYBYTES);
    return !PUBLIC(parse_public_key)(static_cast<PublicKey *>(key), &in);
}

int LIBRARY(load_secret_key)(void *key, const uint8_t *bytes)
{
    CBS in;
    CBS_init(&in, bytes, CRYPTO_SECRETKEYBYTES);
    return !bssl::bcm_success(INTERNAL(parse_private_key)(static_cast<SecretKey *>(key), &in));
}

/* The keys are plain structures, which own nothing. */
void LIBRARY(release_public_key)(void *) {}
void LIBRARY(release_secret_key)(void *) {}

static int write_secret_key(uint8_t *bytes, const SecretKey *key)
{
    CBB out;
    CBB_init_fixed(&out, bytes, CRYPTO_SECRETKEYBYTES);
    return !bssl::bcm_success(INTERNAL(marshal_private_key)(&out, key));
}
