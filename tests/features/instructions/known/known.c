/* A KEM with no security, whose calls and loops are known. */
#include <string.h>

#include "known.h"

int randombytes(uint8_t *out, size_t bytes);

__attribute__((noinline)) void twice(void)
{
    kernel();
    kernel();
}

__attribute__((noinline)) void loops(struct numbers *restrict x)
{
    for (int i = 0; i < NUMBERS; i++) /* independent */
        x->sums[i] += x->terms[i];
    for (int i = 1; i < NUMBERS; i++) /* dependent */
        x->terms[i] += x->terms[i - 1] >> 1;
}

__attribute__((noinline)) void repeat(int turns)
{
    while (turns--)
        __asm__ volatile("");
}

__attribute__((noinline)) static unsigned descend(unsigned depth)
{
    volatile unsigned sum = 0;
    if (depth)
        sum = descend(depth - 1);
    kernel();
    return sum;
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    randombytes(sk, 32);
    memcpy(pk, sk, 32);
    for (int i = sk[0] % 8; i >= 0; i--) /* so its cost varies */
        kernel();
    return 0;
}

static int mask(uint8_t *out, const uint8_t *in, const uint8_t *key)
{
    for (int i = 0; i < 32; i++)
        out[i] = in[i] ^ key[i];
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    randombytes(ss, 32);
    twice();
    kernel();
    repeat(1000); /* not the call that the inner operation `repeat` times */
    return mask(ct, ss, pk);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    descend(3);
    return mask(ss, ct, sk);
}
