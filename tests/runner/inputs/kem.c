/* A toy whose cost depends on its input, on its own coins or on the call before. */
#include <string.h>
#include <sys/random.h>

#include "api.h"

int randombytes(uint8_t *out, size_t bytes);

enum { BYTES = 32, KEPT = 4 };

/* Each step takes four cycles, so a unit is 20,000. */
static void work(long units)
{
    uint64_t x = 1;
    for (long i = 0; i < units * 5000; i++) {
        x = x * x + 1;
        __asm__ volatile("" : "+r"(x));
    }
}

#ifdef KEEPS
/* Whether it is one of the last few that were seen. */
static int is_kept(uint8_t kept[KEPT][BYTES], const uint8_t *input)
{
    for (int i = 0; i < KEPT; i++)
        if (!memcmp(kept[i], input, BYTES))
            return 1;
    memmove(kept[1], kept[0], (KEPT - 1) * BYTES);
    memcpy(kept[0], input, BYTES);
    return 0;
}
#endif

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
#ifdef KEEPS
    work(600);
#endif
    randombytes(sk, BYTES);
    memcpy(pk, sk, BYTES);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
#ifdef KEEPS
    static uint8_t keys[KEPT][BYTES];
    work(is_kept(keys, pk) ? 0 : 9);
#endif
    work(1);
    randombytes(ss, BYTES);
    for (int i = 0; i < BYTES; i++)
        ct[i] = ss[i] ^ pk[i];
    return 0;
}

static int is_slow(const uint8_t *ct)
{
    (void)ct;
#if defined(SLOW_INPUTS)
    return ct[0] < 8;
#elif defined(SLOW_STATE)
    static unsigned calls;
    return ++calls % 32 == 0;
#elif defined(SLOW_COINS)
    static uint8_t coins[4096];
    static size_t left;
    if (!left && getrandom(coins, left = sizeof coins, 0) < 0)
        return 0;
    return coins[--left] < 8;
#else
    return 0;
#endif
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    for (int i = 0; i < BYTES; i++)
        ss[i] = ct[i] ^ sk[i];
#ifdef KEEPS
    static uint8_t results[KEPT][BYTES];
    if (is_kept(results, ct))
        return 0;
#endif
    work(is_slow(ct) ? 100 : 1);
    return 0;
}
