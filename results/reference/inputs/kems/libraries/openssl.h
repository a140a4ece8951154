/* What OpenSSL's glue shares between ML-KEM and ML-DSA. Include it after the family's header, with
 * FAMILY and SEED_PARAMETER defined. A loaded key is a pointer to a context that holds the key. */
#include <openssl/core_names.h>
#include <openssl/evp.h>

#pragma message "linking " OPENSSL_VERSION_TEXT
#if OPENSSL_VERSION_NUMBER < 0x30500000
#error "this OpenSSL is too old for the scheme"
#endif

#define ALGORITHM FAMILY "-" OPENSSL_MSTR(SET)
/* A list of one parameter, which is a string of bytes. */
#define BYTES_PARAMETER(name, bytes, size) \
    ((OSSL_PARAM[]){OSSL_PARAM_octet_string(name, (uint8_t *)(bytes), size), OSSL_PARAM_END})

const char *LIBRARY(version)(void) { return OpenSSL_version(OPENSSL_VERSION_STRING); }

/* OpenSSL cannot be asked. Version 3 has only C for these schemes, over its scalar Keccak. */
const char *LIBRARY(code_path)(void) { return OPENSSL_version_major() == 3 ? "portable" : "unknown"; }

int LIBRARY(keygen)(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
    OSSL_PARAM halves[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, public_key, CRYPTO_PUBLICKEYBYTES),
                           OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, secret_key, CRYPTO_SECRETKEYBYTES),
                           OSSL_PARAM_END};
    EVP_PKEY *pair = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM, NULL);
    const int done = context && EVP_PKEY_keygen_init(context) > 0 &&
                     EVP_PKEY_CTX_set_params(context, BYTES_PARAMETER(SEED_PARAMETER, seed, SEED_BYTES)) > 0 &&
                     EVP_PKEY_generate(context, &pair) > 0 && EVP_PKEY_get_params(pair, halves) > 0;
    EVP_PKEY_free(pair);
    EVP_PKEY_CTX_free(context);
    return !done;
}

size_t LIBRARY(loaded_public_key_bytes)(void) { return sizeof(EVP_PKEY_CTX *); }
size_t LIBRARY(loaded_secret_key_bytes)(void) { return sizeof(EVP_PKEY_CTX *); }

/* The context that owns `parsed`, or null. */
static EVP_PKEY_CTX *context_of(EVP_PKEY *parsed)
{
    EVP_PKEY_CTX *context = parsed ? EVP_PKEY_CTX_new_from_pkey(NULL, parsed, NULL) : NULL;
    EVP_PKEY_free(parsed);
    return context;
}

static EVP_PKEY_CTX *read_public_key(const uint8_t *bytes)
{
    return context_of(EVP_PKEY_new_raw_public_key_ex(NULL, ALGORITHM, NULL, bytes, CRYPTO_PUBLICKEYBYTES));
}

static EVP_PKEY_CTX *read_secret_key(const uint8_t *bytes)
{
    return context_of(EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM, NULL, bytes, CRYPTO_SECRETKEYBYTES));
}

void LIBRARY(release_public_key)(void *key) { EVP_PKEY_CTX_free(*(EVP_PKEY_CTX **)key); }
void LIBRARY(release_secret_key)(void *key) { EVP_PKEY_CTX_free(*(EVP_PKEY_CTX **)key); }
