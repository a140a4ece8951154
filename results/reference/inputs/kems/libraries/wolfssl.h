/* What wolfSSL's glue shares between ML-KEM and ML-DSA. Include it after the family's header. */
#include <wolfssl/options.h> /* first: the other headers' structures depend on it */

#include <stdlib.h>
#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/cpuid.h>
#include <wolfssl/wolfcrypt/wc_port.h>

#ifndef USE_INTEL_SPEEDUP
#error "the library is built with USE_INTEL_SPEEDUP, which options.h leaves out: add it to `defines`"
#endif

__attribute__((constructor)) static void prepare_wolfssl(void)
{
    if (wolfCrypt_Init())
        abort();
}

const char *LIBRARY(version)(void) { return LIBWOLFSSL_VERSION_STRING; }

const char *LIBRARY(code_path)(void)
{
    const cpuid_flags_t flags = cpuid_get_flags();
    return USE_INTEL_AVX512(flags) ? "AVX-512" : IS_INTEL_AVX2(flags) ? "AVX2" : "portable fallback";
}
