/* Presents the two sides of a handshake as operations. One binary serves every parameter set: the
 * job writes the set's choices and certificates into the build's folder. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "handshake.h"
#include "inner.h"

enum { MOST_FILE_BYTES = 16384, HANDSHAKES_FOR_SIZES = 16, RESUMPTIONS = 128 };

static const struct pqc_host *host;
static struct tls_settings settings;
static char server_name[64];
static unsigned resumes;
static void *client;
static struct tls_server server = {NULL, tls_accept, tls_advance, tls_export, tls_close, tls_error};

struct slot {
    enum tls_side side;
    struct tls_handshake handshake;
};

static struct tls_bytes read_file(const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s", host->folder, name);
    FILE *file = fopen(path, "rb");
    uint8_t *data = calloc(1, MOST_FILE_BYTES + 1);
    const size_t size = file && data ? fread(data, 1, MOST_FILE_BYTES, file) : 0;
    if (!size || size == MOST_FILE_BYTES)
        host->wrong("it cannot read its file %s", name);
    fclose(file);
    return (struct tls_bytes){data, size};
}

static void require(const char *wrong)
{
    if (wrong)
        host->wrong("%s", wrong);
}

static void *require_context(void *context)
{
    if (!context)
        host->wrong("it cannot be set up: %s", tls_error());
    return context;
}

static void begin(struct tls_handshake *h, const struct tls_server *peer, bool resuming)
{
    h->settings = &settings;
    h->host = server_name;
    h->resumes = resuming;
    h->client = client;
    h->server = peer;
    tls_begin(h);
}

static const struct tls_handshake *shake_hands(const struct tls_server *peer, bool resuming)
{
    static struct tls_handshake h;
    begin(&h, peer, resuming);
    require(tls_go_on(&h, TLS_NEITHER));
    return &h;
}

static void set_up(const struct pqc_host *given)
{
    host = given;
    if (sscanf((const char *)read_file("choices").data, "%61s %hu %61s %hu %63s %u", settings.group.text,
               &settings.group.code, settings.signature.text, &settings.signature.code, server_name, &resumes) != 6)
        host->wrong("it cannot read its choices");
    if (!tls_has_group(&settings.group))
        host->unsupported("the library has no group %s", settings.group.text);
    if (!tls_has_signature(&settings.signature))
        host->unsupported("the library has no signature scheme %s", settings.signature.text);
    settings.root = read_file("root.der");
    settings.intermediate = read_file("intermediate.der");
    settings.leaf = read_file("leaf.der");
    settings.key = read_file("key.der");
    client = require_context(tls_new_client(&settings));
    server.context = require_context(tls_new_server(&settings));
    shake_hands(&server, false); /* for the first ticket, and for what a library prepares only once */
}

static void draw(struct slot *slot, enum tls_side side)
{
    static unsigned drawn;
    /* No client resumes for ever, and wolfSSL's server fails at the 256th time. */
    if (resumes && ++drawn % RESUMPTIONS == 0)
        shake_hands(&server, false);
    slot->side = side;
    begin(&slot->handshake, &server, resumes);
    require(tls_go_on(&slot->handshake, side));
}

static void draw_client(void *slot) { draw(slot, TLS_CLIENT); }
static void draw_server(void *slot) { draw(slot, TLS_SERVER); }
static void run(void *slot) { tls_take_turn(&((struct slot *)slot)->handshake); }

static int answer(void *memory)
{
    struct slot *slot = memory;
    require(tls_go_on(&slot->handshake, slot->side));
    return tls_next_side(&slot->handshake) == slot->side;
}

/* ECDSA's signatures vary in length, so the sizes are the largest of several handshakes. */
static void meet(const void *peer)
{
    size_t all[2] = {0}, first[2] = {0};
    shake_hands(peer, false); /* for a ticket of that server's */
    for (int count = 0; count < HANDSHAKES_FOR_SIZES; count++) {
        const struct tls_handshake *h = shake_hands(peer, resumes);
        for (int side = TLS_CLIENT; side <= TLS_SERVER; side++) {
            all[side] = h->sent[side].written > all[side] ? h->sent[side].written : all[side];
            first[side] = h->first_flights[side] > first[side] ? h->first_flights[side] : first[side];
        }
    }
    host->report("sent client %zu %zu", all[TLS_CLIENT], first[TLS_CLIENT]);
    host->report("sent server %zu %zu", all[TLS_SERVER], first[TLS_SERVER]);
}

/* The client is the one that is timed, and it must refuse for that very reason. */
static bool refuses(const struct tls_server *peer, const char *name)
{
    static struct tls_handshake h;
    begin(&h, peer, false);
    h.host = name;
    return tls_go_on(&h, TLS_NEITHER) && h.states[TLS_CLIENT] == TLS_BAD_CERTIFICATE;
}

/* The byte is within the signature, before the hints that end ML-DSA's. */
static struct tls_bytes forged(struct tls_bytes certificate)
{
    uint8_t *copy = memcpy(require_context(malloc(certificate.size)), certificate.data, certificate.size);
    copy[certificate.size - (certificate.size > 2048 ? 1024 : 8)] ^= 1;
    return (struct tls_bytes){copy, certificate.size};
}

static bool refuses_chain(struct tls_bytes intermediate, struct tls_bytes leaf)
{
    struct tls_settings other = settings;
    other.intermediate = intermediate;
    other.leaf = leaf;
    struct tls_server peer = server;
    peer.context = require_context(tls_new_server(&other));
    return refuses(&peer, server_name);
}

const char *pqc_check_inner(pqc_emit emit)
{
    (void)emit; /* a library draws its own randomness */
    shake_hands(&server, false);
    shake_hands(&server, resumes);
    if (!refuses_chain(settings.intermediate, forged(settings.leaf)))
        return "its client does not refuse a leaf with a wrong signature";
    if (!refuses_chain(forged(settings.intermediate), settings.leaf))
        return "its client does not refuse an intermediate with a wrong signature";
    if (!refuses(&server, "other.test"))
        return "its client does not refuse a certificate for another name";
    return NULL;
}

const struct pqc_inner pqc_inner_operations[] = {
    {"client", sizeof(struct slot), draw_client, run, PQC_IN_PLACE},
    {"server", sizeof(struct slot), draw_server, run, PQC_IN_PLACE},
    {0},
};

const struct pqc_turns pqc_turns = {set_up, answer, &server, meet};
