/* What the glue of every TLS library defines. A context is set up once, and then serves many
 * connections. They allow only TLS 1.3, TLS_AES_128_GCM_SHA256, and the settings' group and
 * signature scheme. A server sends one stateless ticket after each handshake. */
#ifndef TLS_ENDPOINT_H
#define TLS_ENDPOINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TLS_WIRE_BYTES = 32768, TLS_EXPORTED_BYTES = 32 };
#define TLS_EXPORT_LABEL "EXPERIMENTAL pqcycles"

struct tls_bytes {
    const uint8_t *data;
    size_t size;
};

/* An entry of one of IANA's registries. */
struct tls_name {
    char text[62];
    uint16_t code;
};

/* The certificates are in DER, and the leaf's key in PKCS #8. */
struct tls_settings {
    struct tls_name group, signature;
    struct tls_bytes root, intermediate, leaf, key;
};

/* All that one side has sent in a handshake. */
struct tls_wire {
    size_t written, read;
    uint8_t data[TLS_WIRE_BYTES];
};

/* Each returns the number of bytes that it copied, which may be 0. */
size_t tls_wire_write(struct tls_wire *wire, const void *data, size_t size);
size_t tls_wire_read(struct tls_wire *wire, void *data, size_t size);

enum tls_state { TLS_WAITING, TLS_DONE, TLS_BAD_CERTIFICATE, TLS_FAILED };

/* Glue defines these two unless that of ML-KEM serves: see kems/libraries/library.h. */
const char *tls_version(void);
const char *tls_code_path(void);

bool tls_has_group(const struct tls_name *group);
bool tls_has_signature(const struct tls_name *signature);
/* The cause of the last failure. */
const char *tls_error(void);

/* These four return null if they fail. A client resumes with the last ticket that it received. */
void *tls_new_client(const struct tls_settings *settings);
void *tls_new_server(const struct tls_settings *settings);
void *tls_connect(void *client, const char *host, bool resumes, struct tls_wire *in, struct tls_wire *out);
void *tls_accept(void *server, struct tls_wire *in, struct tls_wire *out);

/* Reads all that has arrived, and sends all that is due, tickets included. */
enum tls_state tls_advance(void *connection);
bool tls_export(void *connection, uint8_t key[TLS_EXPORTED_BYTES]);
/* For a client's connection: whether the server's CertificateVerify had this scheme, and the
 * number of tickets that it has received. */
bool tls_verified_with(void *connection, const struct tls_name *signature);
unsigned tls_tickets(void *connection);
/* Frees it, and sends nothing. */
void tls_close(void *connection);

#endif
