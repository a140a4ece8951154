/* ML-KEM through OpenSSL's EVP interface and default provider. That provider tests every secret key
 * that it imports, with an encapsulation and a decapsulation. */
#include "ml-kem.h"

#define FAMILY "ML-KEM"
#define SEED_PARAMETER OSSL_PKEY_PARAM_ML_KEM_SEED
#include "openssl.h"

static int keep(EVP_PKEY_CTX **key, EVP_PKEY_CTX *context, int (*start)(EVP_PKEY_CTX *, const OSSL_PARAM *))
{
    *key = context;
    if (context && start(context, NULL) > 0)
        return 0;
    EVP_PKEY_CTX_free(context);
    return -1;
}

int LIBRARY(load_public_key)(void *key, const uint8_t *bytes)
{
    return keep(key, read_public_key(bytes), EVP_PKEY_encapsulate_init);
}

int LIBRARY(load_secret_key)(void *key, const uint8_t *bytes)
{
    return keep(key, read_secret_key(bytes), EVP_PKEY_decapsulate_init);
}

int LIBRARY(encaps_loaded)(uint8_t *ciphertext, uint8_t *secret, void *key, const uint8_t *coins)
{
    EVP_PKEY_CTX *context = *(EVP_PKEY_CTX **)key;
    size_t ciphertext_bytes = CRYPTO_CIPHERTEXTBYTES, secret_bytes = CRYPTO_BYTES;
    return EVP_PKEY_CTX_set_params(context, BYTES_PARAMETER(OSSL_KEM_PARAM_IKME, coins, COIN_BYTES)) <= 0 ||
           EVP_PKEY_encapsulate(context, ciphertext, &ciphertext_bytes, secret, &secret_bytes) <= 0;
}

int LIBRARY(decaps_loaded)(uint8_t *secret, const uint8_t *ciphertext, void *key)
{
    size_t secret_bytes = CRYPTO_BYTES;
    return EVP_PKEY_decapsulate(*(EVP_PKEY_CTX **)key, secret, &secret_bytes, ciphertext, CRYPTO_CIPHERTEXTBYTES) <= 0;
}
