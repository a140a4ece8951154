#include "wire.h"

#include <string.h>

enum { HANDSHAKE_RECORD = 22, CLIENT_HELLO = 1, SERVER_HELLO = 2, RANDOM_BYTES = 32 };
enum { PRE_SHARED_KEY = 41, SUPPORTED_VERSIONS = 43, KEY_SHARE = 51 };

/* The start of the fixed `random` that marks a HelloRetryRequest. */
static const uint8_t RETRY[] = {0xcf, 0x21, 0xad, 0x74, 0xe5, 0x9a, 0x61, 0x11};

size_t tls_wire_write(struct tls_wire *wire, const void *data, size_t size)
{
    if (size > TLS_WIRE_BYTES - wire->written)
        return 0;
    memcpy(wire->data + wire->written, data, size);
    wire->written += size;
    return size;
}

size_t tls_wire_read(struct tls_wire *wire, void *data, size_t size)
{
    if (size > wire->written - wire->read)
        size = wire->written - wire->read;
    memcpy(data, wire->data + wire->read, size);
    wire->read += size;
    return size;
}

/* After reading past the end, `from` and all that is taken from it have no data. */
static struct tls_bytes take(struct tls_bytes *from, size_t size)
{
    if (!from->data || size > from->size)
        return *from = (struct tls_bytes){0};
    const struct tls_bytes taken = {from->data, size};
    *from = (struct tls_bytes){from->data + size, from->size - size};
    return taken;
}

static uint32_t number(struct tls_bytes *from, size_t size)
{
    const struct tls_bytes digits = take(from, size);
    uint32_t value = 0;
    for (size_t at = 0; at < digits.size; at++)
        value = value << 8 | digits.data[at];
    return value;
}

static struct tls_bytes vector(struct tls_bytes *from, size_t length_bytes)
{
    return take(from, number(from, length_bytes));
}

static void read_shares(struct tls_bytes shares, struct tls_hello *hello)
{
    for (; shares.size; hello->shares++) {
        hello->group = (uint16_t)number(&shares, 2);
        hello->share = vector(&shares, 2);
    }
}

bool tls_read_hello(const struct tls_wire *wire, bool from_client, struct tls_hello *hello)
{
    *hello = (struct tls_hello){0};
    struct tls_bytes sent = {wire->data, wire->written};
    if (number(&sent, 3) >> 16 != HANDSHAKE_RECORD)
        return false;
    struct tls_bytes record = vector(&sent, 2);
    if (number(&record, 1) != (from_client ? CLIENT_HELLO : SERVER_HELLO))
        return false;
    struct tls_bytes body = vector(&record, 3);
    take(&body, 2); /* the legacy version */
    const struct tls_bytes random = take(&body, RANDOM_BYTES);
    hello->is_retry = random.data && !memcmp(random.data, RETRY, sizeof RETRY);
    vector(&body, 1); /* the legacy session */
    if (from_client)
        vector(&body, 2);
    else
        hello->cipher_suite = (uint16_t)number(&body, 2);
    vector(&body, 1); /* compression: the server's one zero reads as an empty list */
    struct tls_bytes extensions = vector(&body, 2);
    while (extensions.size) {
        const uint32_t type = number(&extensions, 2);
        struct tls_bytes data = vector(&extensions, 2);
        hello->has_pre_shared_key |= type == PRE_SHARED_KEY;
        if (type == KEY_SHARE)
            read_shares(from_client ? vector(&data, 2) : data, hello);
        if (type == SUPPORTED_VERSIONS && !from_client)
            hello->version = (uint16_t)number(&data, 2);
    }
    return extensions.data;
}
