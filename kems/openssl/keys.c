#define OPENSSL_SUPPRESS_DEPRECATED /* RAND_METHOD, the short way to give OpenSSL our coins */
#include "keys.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if OPENSSL_VERSION_MAJOR < 3 || (defined(SLH_DSA) && OPENSSL_VERSION_NUMBER < 0x30500000)
#error "this OpenSSL is too old for the scheme"
#endif

enum { MOST_PARAMS = 12 };

int randombytes(uint8_t *out, size_t bytes);

static int draw_coins(unsigned char *out, int bytes) { return randombytes(out, (size_t)bytes) == 0; }

__attribute__((constructor)) static void prepare_openssl(void)
{
    /* A study with several compilers loads all their builds beside one libcrypto. */
    if (OpenSSL_version_num() != OPENSSL_VERSION_NUMBER) {
        fprintf(stderr, "built for %s, but %s was loaded\n", OPENSSL_VERSION_TEXT, OpenSSL_version(OPENSSL_VERSION));
        exit(1);
    }
    static const RAND_METHOD seeded = {.bytes = draw_coins, .pseudorand = draw_coins};
    RAND_set_rand_method(&seeded);
}

#define DESCRIBE(type, name, size)                             \
    *params++ = OSSL_PARAM_construct_##type(name, bytes, size); \
    bytes += size;

/* Points `params` at a key's fields within `bytes`, and gives the end of the list. */
static OSSL_PARAM *describe_fields(OSSL_PARAM *params, uint8_t *bytes, int selection)
{
    if (selection == EVP_PKEY_PUBLIC_KEY) {
        PUBLIC_KEY(DESCRIBE)
    } else {
        SECRET_KEY(DESCRIBE)
    }
    *params = OSSL_PARAM_construct_end();
    return params;
}

EVP_PKEY *generate_key(void)
{
    const OSSL_PARAM settings[] = {KEY_SETTINGS OSSL_PARAM_END};
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM, NULL);
    if (context && EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_params(context, settings) > 0)
        EVP_PKEY_generate(context, &key);
    EVP_PKEY_CTX_free(context);
    return key;
}

EVP_PKEY *read_key(const uint8_t *bytes, int selection)
{
    const OSSL_PARAM settings[] = {KEY_SETTINGS OSSL_PARAM_END};
    OSSL_PARAM params[MOST_PARAMS];
    memcpy(describe_fields(params, (uint8_t *)bytes, selection), settings, sizeof settings);
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM, NULL);
    if (context && EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &key, selection, params);
    EVP_PKEY_CTX_free(context);
    return key;
}

int write_key(uint8_t *bytes, const EVP_PKEY *key, int selection)
{
    OSSL_PARAM params[MOST_PARAMS];
    describe_fields(params, bytes, selection);
    return key && EVP_PKEY_get_params(key, params) > 0;
}

int make_keypair(uint8_t *pk, uint8_t *sk)
{
    EVP_PKEY *key = generate_key();
    int done = write_key(pk, key, EVP_PKEY_PUBLIC_KEY) && write_key(sk, key, EVP_PKEY_KEYPAIR);
    EVP_PKEY_free(key);
    return !done;
}

const char *library_version(void) { return OpenSSL_version(OPENSSL_VERSION_STRING); }

/* OpenSSL chooses its code at run time, and cannot be asked which. */
const char *library_code_path(void) { return "unknown"; }
