/* The one interface between the harness and a build. A build is a shared
 * object whose only visible symbol is `pqc_scheme`. */
#ifndef PQC_SCHEME_H
#define PQC_SCHEME_H

#include <stddef.h>
#include <stdint.h>

enum pqc_kind { PQC_KEM, PQC_SIGNATURE, PQC_ENCRYPTION, PQC_FUNCTION };

/* A PQC_FUNCTION has only inner operations.
 * Every kind of scheme is three steps: keygen, seal, open. An exchange is right
 * when all three return 0 and `opened` equals `message`.
 *
 *               seal     open     message        sealed
 *   KEM         encaps   decaps   shared secret  ciphertext
 *   signature   sign     verify   the input      signed message
 *   encryption  encrypt  decrypt  the input      ciphertext
 */
struct pqc_exchange {
    uint8_t *public_key, *secret_key, *message, *sealed, *opened;
    size_t message_bytes, sealed_bytes, opened_bytes;
};

/* An operation inside a scheme. It owns the layout of its `bytes` of input and
 * output, which are aligned to 64. `draw` fills them from pqc_random. */
struct pqc_inner {
    const char *name;
    size_t bytes;
    void (*draw)(void *slot);
    void (*run)(void *slot);
    int in_place; /* `run` spoils its input, so a slot is never used twice */
};

/* A key that is parsed, checked and expanded once, into `bytes()` of memory aligned to 64. */
struct pqc_key_type {
    size_t (*bytes)(void);
    int (*load)(void *key, const uint8_t *encoded);
    void (*release)(void *key);
};

/* Seal and open with such a key, in place of the exchange's own. */
struct pqc_loaded {
    struct pqc_key_type public_key, secret_key;
    int (*seal)(struct pqc_exchange *, void *key);
    int (*open)(struct pqc_exchange *, void *key);
};

typedef void (*pqc_fill)(uint8_t *out, size_t bytes);
typedef void (*pqc_emit)(const void *data, size_t bytes);

/* What the harness offers to a build that takes turns. `wrong` and `unsupported` do not return. */
struct pqc_host {
    const char *folder; /* of the build's file, where the job has put what it reads */
    void (*report)(const char *format, ...);
    void (*wrong)(const char *format, ...);
    void (*unsupported)(const char *format, ...);
};

/* For inner operations that take turns with a peer, as each side of a handshake does. An
 * operation's cost is the sum of its own turns, each of which is one call of `run`. */
struct pqc_turns {
    void (*set_up)(const struct pqc_host *host);
    int (*answer)(void *slot); /* takes the peer's turn; 0 once the operation has ended */
    const void *peer;
    void (*meet)(const void *peer); /* checks the build against the `peer` of any build */
};

struct pqc_scheme {
    enum pqc_kind kind;
    size_t public_key_bytes, secret_key_bytes;
    size_t sealed_bytes; /* beyond the message's length, unless it is a KEM */
    size_t secret_bytes; /* of a KEM's shared secret */
    void (*use_random)(pqc_fill fill); /* its first call also runs the manifest's `init` */
    int (*keygen)(struct pqc_exchange *);
    int (*seal)(struct pqc_exchange *);
    int (*open)(struct pqc_exchange *);
    const struct pqc_inner *inner; /* ends with a null name; may be null */
    const char *(*check_inner)(pqc_emit emit);
    /* Each of these may be null. */
    const struct pqc_loaded *loaded;
    const char *(*version)(void);
    const char *(*code_path)(void);
    const struct pqc_turns *turns;
};

#endif
