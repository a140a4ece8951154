/* What the glue of every library defines, for ML-KEM and for ML-DSA. A function returns 0 on
 * success. The names carry the parameter set, so that one Rust archive can serve all three. */
#ifndef PQC_LIBRARY_H
#define PQC_LIBRARY_H

#include <stddef.h>
#include <stdint.h>

#define PASTE_(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_(a, b, c)
/* LIBRARY(keygen) is glue_ml_kem_768_keygen, for example. */
#define LIBRARY(name) PASTE(FAMILY_PREFIX, SET, _##name)

/* The names that the adapter calls. */
#define crypto_version LIBRARY(version)
#define crypto_code_path LIBRARY(code_path)
#define crypto_loaded_public_key_bytes LIBRARY(loaded_public_key_bytes)
#define crypto_loaded_secret_key_bytes LIBRARY(loaded_secret_key_bytes)
#define crypto_load_public_key LIBRARY(load_public_key)
#define crypto_load_secret_key LIBRARY(load_secret_key)
#define crypto_release_public_key LIBRARY(release_public_key)
#define crypto_release_secret_key LIBRARY(release_secret_key)

#ifdef __cplusplus
extern "C" {
#endif

const char *LIBRARY(version)(void);
/* The code that runs on this processor. It is "portable fallback" if the library has faster code
 * for this architecture and cannot use it, and "portable" if it has none. */
const char *LIBRARY(code_path)(void);

/* `key` is uninitialised memory of this size, aligned to 64, which does not move. */
size_t LIBRARY(loaded_public_key_bytes)(void);
size_t LIBRARY(loaded_secret_key_bytes)(void);
/* These parse, check and expand a key. After a failure there is nothing to release. */
int LIBRARY(load_public_key)(void *key, const uint8_t *bytes);
int LIBRARY(load_secret_key)(void *key, const uint8_t *bytes);
void LIBRARY(release_public_key)(void *key);
void LIBRARY(release_secret_key)(void *key);

int LIBRARY(keygen)(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed);

int randombytes(uint8_t *out, size_t bytes);

#ifdef __cplusplus
}
#endif

/* Loads a `public` or `secret` key into `key`, returns the result of `use`, and releases the key. */
#define RETURN_WITH_KEY(which, bytes, use)                                                        \
    void *key = __builtin_alloca_with_align(LIBRARY(loaded_##which##_key_bytes)(), 64 * 8);       \
    if (LIBRARY(load_##which##_key)(key, bytes))                                                  \
        return -1;                                                                                \
    const int failed = (use);                                                                     \
    LIBRARY(release_##which##_key)(key);                                                          \
    return failed

#endif
