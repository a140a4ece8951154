/* A toy KEM with implicit rejection. The ciphertext is the masked message, and then a tag. */
#include <string.h>

#include "api.h"

enum { HALF = CRYPTO_CIPHERTEXTBYTES / 2 };

#ifndef COMPARED
#define COMPARED CRYPTO_CIPHERTEXTBYTES
#endif

int randombytes(uint8_t *out, size_t bytes);

static void hash(uint8_t *out, size_t bytes, const uint8_t *key, const uint8_t *in, size_t in_bytes)
{
    uint64_t state = 1;
    for (size_t i = 0; i < HALF + in_bytes + bytes; i++) {
        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15u;
        if (i < HALF + in_bytes)
            state += i < HALF ? key[i] : in[i - HALF];
        else
            out[i - HALF - in_bytes] = (uint8_t)(state >> 56);
    }
}

static void encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk)
{
    for (int i = 0; i < HALF; i++)
        ct[i] = message[i] ^ pk[i];
    hash(ct + HALF, HALF, message, pk, HALF);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
    memcpy(pk, sk, HALF);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t message[HALF];
    randombytes(message, HALF);
    encrypt(ct, message, pk);
    hash(ss, CRYPTO_BYTES, message, ct, CRYPTO_CIPHERTEXTBYTES);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    uint8_t message[HALF], again[CRYPTO_CIPHERTEXTBYTES];
    for (int i = 0; i < HALF; i++)
        message[i] = ct[i] ^ sk[i];
    encrypt(again, message, sk);
#ifndef NEVER_REJECTS
    if (memcmp(again, ct, COMPARED) != 0)
        memcpy(message, sk + HALF, HALF);
#endif
    hash(ss, CRYPTO_BYTES, message, ct, CRYPTO_CIPHERTEXTBYTES);
    return 0;
}
