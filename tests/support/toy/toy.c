#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api.h"

#ifndef TOY_WORK
#define TOY_WORK 2000
#endif

int randombytes(uint8_t *out, size_t bytes);

static void work(void)
{
    uint64_t x = 1;
    for (long i = 0; i < TOY_WORK; i++) {
        x = x * x + 1;
        __asm__ volatile("" : "+r"(x));
    }
}

#ifdef FAULT_STACK
static long descend(volatile long depth)
{
    volatile char frame[1 << 16] = {0};
    return depth < 0 ? 0 : descend(depth + 1) + frame[depth & 1];
}
#endif

/* With FAULT_WHEN_TIMED, faults wait until the harness is past the gate. */
static int faults_are_due(void)
{
#ifdef FAULT_WHEN_TIMED
    char task[16] = "";
    FILE *request = fopen("request", "r");
    while (request && fscanf(request, "%15s", task) == 1 && strcmp(task, "gate") != 0)
        continue;
    if (request)
        fclose(request);
    return strcmp(task, "gate") != 0;
#else
    return 1;
#endif
}

static void misbehave(uint8_t *ss)
{
    (void)ss;
    if (!faults_are_due())
        return;
#if defined(FAULT_COMPILE)
#error "planted"
#elif defined(FAULT_WRONG)
    static unsigned calls;
    ss[0] ^= ++calls % 7 == 0;
#elif defined(FAULT_CRASH)
    *(volatile int *)(uintptr_t)(ss[0] & 8) = 0;
#elif defined(FAULT_SIGNAL)
    raise(40); /* a real-time signal, which has no name */
#elif defined(FAULT_HANG) && defined(FAULT_WHEN_TIMED)
    for (;;)
        pause(); /* this time limit is long, and other tests need the CPU */
#elif defined(FAULT_HANG)
    for (;;)
        work();
#elif defined(FAULT_STACK)
    descend(0);
#elif defined(FAULT_PRINT)
    puts("done\nwrong said the scheme");
#elif defined(FAULT_EXIT)
    exit(0);
#elif defined(FAULT_OVERRUN)
    ss[CRYPTO_BYTES] = 0;
#endif
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    work();
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
#ifdef FAULT_OTHER_KEYS
    sk[0] ^= 1;
#endif
    memcpy(pk, sk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

static void mask(uint8_t *out, const uint8_t *in, const uint8_t *key)
{
    work();
    for (int i = 0; i < CRYPTO_BYTES; i++)
        out[i] = in[i] ^ key[i];
#ifdef FAULT_MALLEABLE
    memset(out + 1, 0, CRYPTO_BYTES - 1);
#endif
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    randombytes(ss, CRYPTO_BYTES);
#ifdef FAULT_MALLEABLE
    memset(ss + 1, 0, CRYPTO_BYTES - 1);
#endif
    mask(ct, ss, pk);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    mask(ss, ct, sk);
    misbehave(ss);
    return 0;
}
