/* ML-KEM through wolfCrypt's public interface. By default a key does not keep its matrix. */
#include "ml-kem.h"

#include "wolfssl.h"

#include <wolfssl/wolfcrypt/wc_mlkem.h>

static int start(MlKemKey *key) { return wc_MlKemKey_Init(key, PASTE(WC_ML_KEM_, SET, ), NULL, INVALID_DEVID); }

int LIBRARY(keygen)(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
    MlKemKey key;
    if (start(&key))
        return -1;
    const int failed = wc_MlKemKey_MakeKeyWithRandom(&key, seed, SEED_BYTES) ||
                       wc_MlKemKey_EncodePublicKey(&key, public_key, CRYPTO_PUBLICKEYBYTES) ||
                       wc_MlKemKey_EncodePrivateKey(&key, secret_key, CRYPTO_SECRETKEYBYTES);
    wc_MlKemKey_Free(&key);
    return failed;
}

size_t LIBRARY(loaded_public_key_bytes)(void) { return sizeof(MlKemKey); }
size_t LIBRARY(loaded_secret_key_bytes)(void) { return sizeof(MlKemKey); }

static int load(MlKemKey *key, int (*decode)(MlKemKey *, const byte *, word32), const uint8_t *bytes, word32 size)
{
    if (start(key))
        return -1;
    const int failed = decode(key, bytes, size);
    if (failed)
        wc_MlKemKey_Free(key);
    return failed;
}

int LIBRARY(load_public_key)(void *key, const uint8_t *bytes)
{
    return load(key, wc_MlKemKey_DecodePublicKey, bytes, CRYPTO_PUBLICKEYBYTES);
}

int LIBRARY(load_secret_key)(void *key, const uint8_t *bytes)
{
    return load(key, wc_MlKemKey_DecodePrivateKey, bytes, CRYPTO_SECRETKEYBYTES);
}

void LIBRARY(release_public_key)(void *key) { wc_MlKemKey_Free(key); }
void LIBRARY(release_secret_key)(void *key) { wc_MlKemKey_Free(key); }

int LIBRARY(encaps_loaded)(uint8_t *ciphertext, uint8_t *secret, void *key, const uint8_t *coins)
{
    return wc_MlKemKey_EncapsulateWithRandom(key, ciphertext, secret, coins, COIN_BYTES);
}

int LIBRARY(decaps_loaded)(uint8_t *secret, const uint8_t *ciphertext, void *key)
{
    return wc_MlKemKey_Decapsulate(key, secret, ciphertext, CRYPTO_CIPHERTEXTBYTES);
}
