/* One handshake in memory, step by step, with the checks that every handshake must pass. */
#ifndef TLS_HANDSHAKE_H
#define TLS_HANDSHAKE_H

#include "endpoint.h"

enum tls_side { TLS_CLIENT, TLS_SERVER, TLS_NEITHER };

/* A server, whose functions may be those of another build. */
struct tls_server {
    void *context;
    void *(*accept)(void *server, struct tls_wire *in, struct tls_wire *out);
    enum tls_state (*advance)(void *connection);
    bool (*export_key)(void *connection, uint8_t key[TLS_EXPORTED_BYTES]);
    void (*close)(void *connection);
    const char *(*error)(void);
};

struct tls_handshake {
    const struct tls_settings *settings;
    const char *host;
    bool resumes;
    void *client;
    const struct tls_server *server;

    unsigned step;
    enum tls_state states[2]; /* this and the rest by side */
    void *connections[2];
    size_t first_flights[2];
    struct tls_wire sent[2];
};

/* Starts again, with the fields before `step` as they are. */
void tls_begin(struct tls_handshake *handshake);
/* The side whose turn it is, or TLS_NEITHER for the checks and at the end. */
enum tls_side tls_next_side(const struct tls_handshake *handshake);
/* Takes that side's turn, and does nothing else, as this is what is timed. */
void tls_take_turn(struct tls_handshake *handshake);
/* Checks the last turn, and goes on until `side` is next or the handshake has ended.
 * Returns null, or what is wrong. */
const char *tls_go_on(struct tls_handshake *handshake, enum tls_side side);

#endif
