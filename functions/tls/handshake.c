#include "handshake.h"

#include <stdio.h>
#include <string.h>

#include "wire.h"

/* With one round trip, every handshake has exactly these steps. */
enum step { HELLO, ANSWER, FINISH, SEND_TICKET, TAKE_TICKET, CHECK, CLOSE_CLIENT, CLOSE_SERVER, END };
enum { COMPARED_BYTES = 32 };

static const enum tls_side SIDES[] = {
    [HELLO] = TLS_CLIENT,        [ANSWER] = TLS_SERVER,       [FINISH] = TLS_CLIENT,
    [SEND_TICKET] = TLS_SERVER,  [TAKE_TICKET] = TLS_CLIENT,  [CHECK] = TLS_NEITHER,
    [CLOSE_CLIENT] = TLS_CLIENT, [CLOSE_SERVER] = TLS_SERVER, [END] = TLS_NEITHER,
};
static const char *const NAMES[] = {"client", "server"};

static char fault[400];
#define FAULT(...) (snprintf(fault, sizeof fault, __VA_ARGS__), fault)

void tls_begin(struct tls_handshake *h)
{
    h->step = HELLO;
    for (int side = TLS_CLIENT; side <= TLS_SERVER; side++) {
        h->states[side] = TLS_WAITING;
        h->sent[side].written = h->sent[side].read = 0;
    }
}

enum tls_side tls_next_side(const struct tls_handshake *h) { return SIDES[h->step]; }

void tls_take_turn(struct tls_handshake *h)
{
    const enum step step = h->step++;
    const enum tls_side side = SIDES[step];
    void **const connection = &h->connections[side];
    if (step == HELLO)
        *connection = tls_connect(h->client, h->host, h->resumes, &h->sent[TLS_SERVER], &h->sent[TLS_CLIENT]);
    if (step == ANSWER)
        *connection = h->server->accept(h->server->context, &h->sent[TLS_CLIENT], &h->sent[TLS_SERVER]);
    if (step >= CLOSE_CLIENT)
        (side == TLS_CLIENT ? tls_close : h->server->close)(*connection);
    else
        h->states[side] = *connection ? (side == TLS_CLIENT ? tls_advance : h->server->advance)(*connection) : TLS_FAILED;
}

/* Each half of a hybrid's share lies at one of its ends. */
static bool is_fresh(struct tls_bytes share, enum tls_side side)
{
    static uint8_t last[2][2][COMPARED_BYTES];
    bool fresh = share.size >= COMPARED_BYTES;
    for (int end = 0; fresh && end < 2; end++) {
        const uint8_t *part = share.data + (end ? share.size - COMPARED_BYTES : 0);
        fresh = memcmp(last[side][end], part, COMPARED_BYTES) != 0;
        memcpy(last[side][end], part, COMPARED_BYTES);
    }
    return fresh;
}

static const char *check_hello(const struct tls_handshake *h, enum tls_side side)
{
    struct tls_hello hello;
    if (!tls_read_hello(&h->sent[side], side == TLS_CLIENT, &hello))
        return FAULT("the %s's first record is not a whole hello", NAMES[side]);
    if (hello.is_retry)
        return "the server sends a HelloRetryRequest";
    if (side == TLS_SERVER && hello.version != TLS_1_3)
        return "the server does not choose TLS 1.3";
    if (side == TLS_SERVER && hello.cipher_suite != TLS_AES_128_GCM_SHA256_CODE)
        return FAULT("the server chooses the cipher suite 0x%04x", hello.cipher_suite);
    if (hello.shares != 1)
        return FAULT("the %s sends %u key shares", NAMES[side], hello.shares);
    if (hello.group != h->settings->group.code)
        return FAULT("the %s uses the group 0x%04x, not %s", NAMES[side], hello.group, h->settings->group.text);
    if (hello.has_pre_shared_key != h->resumes)
        return FAULT("the %s %s", NAMES[side], h->resumes ? "does not resume the session" : "resumes a session");
    return is_fresh(hello.share, side) ? NULL : FAULT("the %s uses an ephemeral key again", NAMES[side]);
}

static const char *check_turn(struct tls_handshake *h, enum step step)
{
    const enum tls_side side = SIDES[step];
    const enum tls_state state = h->states[side];
    if (state > TLS_DONE)
        return FAULT("the %s fails: %s", NAMES[side], (side == TLS_CLIENT ? tls_error : h->server->error)());
    if (step > ANSWER)
        return state == TLS_DONE ? NULL : FAULT("the %s needs more than one round trip", NAMES[side]);
    h->first_flights[side] = h->sent[side].written;
    return check_hello(h, side);
}

static const char *check_outcome(const struct tls_handshake *h)
{
    void *const client = h->connections[TLS_CLIENT];
    uint8_t keys[2][TLS_EXPORTED_BYTES] = {{0}, {1}};
    if (!tls_export(client, keys[0]) || !h->server->export_key(h->connections[TLS_SERVER], keys[1]) ||
        memcmp(keys[0], keys[1], sizeof *keys) != 0)
        return "the two sides do not export the same key";
    if (!h->resumes && !tls_verified_with(client, &h->settings->signature))
        return FAULT("the server does not sign with %s", h->settings->signature.text);
    if (tls_tickets(client) != 1)
        return FAULT("the client receives %u tickets, not one", tls_tickets(client));
    for (int side = TLS_CLIENT; side <= TLS_SERVER; side++)
        if (h->sent[side].read != h->sent[side].written)
            return FAULT("some of the %s's bytes are never read", NAMES[side]);
    return NULL;
}

const char *tls_go_on(struct tls_handshake *h, enum tls_side side)
{
    for (;; tls_take_turn(h)) {
        const char *wrong = HELLO < h->step && h->step <= CHECK ? check_turn(h, h->step - 1) : NULL;
        if (!wrong && h->step == CHECK) {
            wrong = check_outcome(h);
            h->step++;
        }
        if (wrong || h->step == END || SIDES[h->step] == side)
            return wrong;
    }
}
