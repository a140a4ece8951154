/* A plain loop that shares nothing with the harness: it signs and verifies with one build, and prints
 * the total time of each. Usage: loop BUILD.so CALLS */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../../workflow/harness/adapter/scheme.h"

enum { CHUNK = 50, MESSAGE_BYTES = 59 };

static void fill(uint8_t *out, size_t bytes)
{
    static uint64_t state = 88172645463325252;
    for (size_t i = 0; i < bytes; i++) {
        if (i % 8 == 0) {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
        }
        out[i] = (uint8_t)(state >> i % 8 * 8);
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint8_t *buffer(size_t bytes) { return aligned_alloc(64, (bytes / 64 + 2) * 64); }

int main(int count, char **arguments)
{
    void *build = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    const struct pqc_scheme *scheme = build ? dlsym(build, "pqc_scheme") : NULL;
    if (!scheme)
        return 2;
    scheme->use_random(fill);
    struct pqc_exchange chunk[CHUNK];
    int failed = 0;
    for (int i = 0; i < CHUNK; i++) {
        const size_t room = scheme->sealed_bytes + MESSAGE_BYTES;
        chunk[i] = (struct pqc_exchange){buffer(scheme->public_key_bytes), buffer(scheme->secret_key_bytes),
                                         buffer(MESSAGE_BYTES), buffer(room), buffer(room), MESSAGE_BYTES, 0, 0};
        failed |= scheme->keygen(&chunk[i]);
    }
    double signing = 0, verifying = 0;
    for (long calls = atol(arguments[2]); calls > 0; calls -= CHUNK) {
        for (int i = 0; i < CHUNK; i++)
            fill(chunk[i].message, MESSAGE_BYTES);
        const double start = seconds();
        for (int i = 0; i < CHUNK; i++)
            failed |= scheme->seal(&chunk[i]);
        const double middle = seconds();
        for (int i = 0; i < CHUNK; i++)
            failed |= scheme->open(&chunk[i]);
        signing += middle - start;
        verifying += seconds() - middle;
    }
    printf("%f %f\n", signing, verifying);
    return failed != 0;
}
