/* The toy scheme, where encapsulation has known costs: it faults in three pages, and adds
 * MICROJOULES to the counter in the file that METER names. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define crypto_kem_enc toy_enc
#define crypto_kem_dec toy_dec
#include "toy.c"
#undef crypto_kem_enc
#undef crypto_kem_dec

#define RANGE 262143328850

static void meter(long long add, long long set)
{
    char text[32] = "";
    const int file = getenv("METER") ? open(getenv("METER"), O_RDWR) : -1;
    if (file < 0)
        return;
    if (pread(file, text, sizeof text - 1, 0) < 0)
        abort();
    const int length = sprintf(text, "%020lld\n", set ? set : (atoll(text) + add) % RANGE);
    if (pwrite(file, text, (size_t)length, 0) != length)
        abort();
    close(file);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *fresh = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < 3; i++)
        ((volatile char *)fresh)[i * page] = 1;
    munmap(fresh, 3 * page);
    meter(MICROJOULES, 0);
#ifdef TOO_SLOW_TO_WARM_UP
    usleep(21000);
#endif
    return toy_enc(ct, ss, pk);
}

/* Drawing the inputs ends with this, so the next encapsulation wraps the counter around. */
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    meter(0, RANGE - 1);
    return toy_dec(ss, ct, sk);
}
