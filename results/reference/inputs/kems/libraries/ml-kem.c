/* The NIST API over a library's seeded functions. It draws its coins as the reference code does. */
#include "ml-kem.h"

#ifndef HAS_ONE_SHOT_INTERFACE

int LIBRARY(encaps)(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key, const uint8_t *coins)
{
    RETURN_WITH_KEY(public, public_key, LIBRARY(encaps_loaded)(ciphertext, secret, key, coins));
}

int LIBRARY(decaps)(uint8_t *secret, const uint8_t *ciphertext, const uint8_t *secret_key)
{
    RETURN_WITH_KEY(secret, secret_key, LIBRARY(decaps_loaded)(secret, ciphertext, key));
}

#endif

int crypto_kem_keypair(uint8_t *public_key, uint8_t *secret_key)
{
    uint8_t seed[SEED_BYTES];
    randombytes(seed, sizeof seed);
    return LIBRARY(keygen)(public_key, secret_key, seed);
}

int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *public_key)
{
    uint8_t coins[COIN_BYTES];
    randombytes(coins, sizeof coins);
    return LIBRARY(encaps)(ciphertext, secret, public_key, coins);
}

int crypto_kem_enc_loaded(uint8_t *ciphertext, uint8_t *secret, void *key)
{
    uint8_t coins[COIN_BYTES];
    randombytes(coins, sizeof coins);
    return LIBRARY(encaps_loaded)(ciphertext, secret, key, coins);
}
