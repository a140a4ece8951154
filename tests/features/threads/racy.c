/* The toy KEM, with each way of sharing state that a RACE_* names. */
#define crypto_kem_dec plain_dec
#include "toy.c"
#undef crypto_kem_dec

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(RACE_BUFFER) || defined(RACE_WIPED)
static volatile uint8_t untouched[64] = {1}, scratch[CRYPTO_BYTES];
#elif defined(RACE_HEAP)
static volatile uint8_t *scratch;
__attribute__((constructor)) static void allocate_scratch(void) { scratch = malloc(CRYPTO_BYTES); }
#else
static _Thread_local volatile uint8_t scratch[CRYPTO_BYTES];
#endif

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    static volatile int set_up; /* once, which is allowed */
    set_up = 1;
#ifdef RACE_NONE
    /* A worker must not repeat its key. Its last check may meet that of its last call. */
    static _Thread_local uint8_t last[CRYPTO_SECRETKEYBYTES];
    static _Thread_local int repeats;
    repeats += memcmp(last, sk, sizeof last) == 0;
    memcpy(last, sk, sizeof last);
    if (repeats > 1 && syscall(SYS_gettid) != getpid())
        return 1;
#endif
    plain_dec(ss, ct, sk);
    for (int i = 0; i < CRYPTO_BYTES; i++)
        scratch[i] = ss[i];
    work();
#ifdef RACE_HEAP
    sched_yield(); /* so that it races on one CPU too */
#endif
    for (int i = 0; i < CRYPTO_BYTES; i++) {
        ss[i] = scratch[i];
#ifdef RACE_WIPED
        scratch[i] = 0;
#endif
    }
#if defined(RACE_BUFFER) || defined(RACE_WIPED)
    (void)untouched[0];
#endif
    return !set_up;
}
