/* FNV-1a, by which builds' outputs are compared. It guards against mistakes, not against an opponent. */
#ifndef PQC_DIGEST_H
#define PQC_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define DIGEST_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t digest_add(uint64_t digest, const void *data, size_t bytes)
{
    for (const uint8_t *byte = data; bytes; bytes--)
        digest = (digest ^ *byte++) * 0x100000001b3;
    return digest;
}

#endif
