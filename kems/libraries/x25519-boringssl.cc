/* BoringSSL's version, and the code that it chooses for x25519.c. */
#include "x25519.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "crypto/internal.h"
#pragma GCC diagnostic pop

#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

const char *crypto_version(void) { return "API " QUOTE(BORINGSSL_API_VERSION); }

const char *crypto_code_path(void)
{
#if defined(OPENSSL_X86_64)
    using namespace bssl;
    return CRYPTO_is_BMI1_capable() && CRYPTO_is_BMI2_capable() && CRYPTO_is_ADX_capable() ? "ADX" : "portable fallback";
#else
    return "portable";
#endif
}
