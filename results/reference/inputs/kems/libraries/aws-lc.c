/* ML-KEM through AWS-LC's EVP interface. A loaded key is a context that holds the key's bytes:
 * AWS-LC checks and expands them in every operation. */
#include "ml-kem.h"

#include "aws-lc.h"

#include <openssl/experimental/kem_deterministic_api.h>

#define NID PASTE(NID_MLKEM, SET, )

const char *LIBRARY(code_path)(void) { return CODE_PATH(CRYPTO_is_AVX2_capable() && CRYPTO_is_BMI2_capable()); }

int LIBRARY(keygen)(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
    size_t seed_bytes = SEED_BYTES;
    EVP_PKEY *pair = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, NULL);
    const int made = context && EVP_PKEY_CTX_kem_set_params(context, NID) && EVP_PKEY_keygen_init(context) &&
                     EVP_PKEY_keygen_deterministic(context, &pair, seed, &seed_bytes);
    EVP_PKEY_CTX_free(context);
    return export_and_free(public_key, secret_key, pair) || !made;
}

size_t LIBRARY(loaded_public_key_bytes)(void) { return sizeof(EVP_PKEY_CTX *); }
size_t LIBRARY(loaded_secret_key_bytes)(void) { return sizeof(EVP_PKEY_CTX *); }

static int keep(EVP_PKEY_CTX **context, EVP_PKEY *parsed)
{
    *context = parsed ? EVP_PKEY_CTX_new(parsed, NULL) : NULL;
    EVP_PKEY_free(parsed);
    return !*context;
}

int LIBRARY(load_public_key)(void *key, const uint8_t *bytes)
{
    return keep(key, EVP_PKEY_kem_new_raw_public_key(NID, bytes, CRYPTO_PUBLICKEYBYTES));
}

/* AWS-LC asks for EVP_PKEY_check only when a secret key's origin is unknown. */
int LIBRARY(load_secret_key)(void *key, const uint8_t *bytes)
{
    return keep(key, EVP_PKEY_kem_new_raw_secret_key(NID, bytes, CRYPTO_SECRETKEYBYTES));
}

void LIBRARY(release_public_key)(void *key) { EVP_PKEY_CTX_free(*(EVP_PKEY_CTX **)key); }
void LIBRARY(release_secret_key)(void *key) { EVP_PKEY_CTX_free(*(EVP_PKEY_CTX **)key); }

int LIBRARY(encaps_loaded)(uint8_t *ciphertext, uint8_t *secret, void *key, const uint8_t *coins)
{
    size_t ciphertext_bytes = CRYPTO_CIPHERTEXTBYTES, secret_bytes = CRYPTO_BYTES, coin_bytes = COIN_BYTES;
    return !EVP_PKEY_encapsulate_deterministic(*(EVP_PKEY_CTX **)key, ciphertext, &ciphertext_bytes, secret,
                                               &secret_bytes, coins, &coin_bytes);
}

int LIBRARY(decaps_loaded)(uint8_t *secret, const uint8_t *ciphertext, void *key)
{
    size_t secret_bytes = CRYPTO_BYTES;
    return !EVP_PKEY_decapsulate(*(EVP_PKEY_CTX **)key, secret, &secret_bytes, ciphertext, CRYPTO_CIPHERTEXTBYTES);
}
