/* Reads what was negotiated from the bytes that were sent, so that no library vouches for itself. */
#ifndef TLS_WIRE_H
#define TLS_WIRE_H

#include "endpoint.h"

enum { TLS_1_3 = 0x0304, TLS_AES_128_GCM_SHA256_CODE = 0x1301 };

/* A ClientHello or a ServerHello. What it does not have is 0. */
struct tls_hello {
    uint16_t version, cipher_suite; /* of a ServerHello */
    uint16_t group;                 /* of the last key share */
    unsigned shares;
    struct tls_bytes share;
    bool is_retry, has_pre_shared_key;
};

/* False unless the wire starts with that message, whole and in one record. */
bool tls_read_hello(const struct tls_wire *wire, bool from_client, struct tls_hello *hello);

#endif
