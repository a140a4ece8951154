#include "exchange.h"

#include <string.h>

#include "random.h"
#include "report.h"

enum { GUARD = 0xa5, BUFFERS = 5 };

const char *step_name(const struct pqc_scheme *scheme, enum step step)
{
    static const char *const names[][STEPS] = {
        [PQC_KEM] = {"keygen", "encaps", "decaps"},
        [PQC_SIGNATURE] = {"keygen", "sign", "verify"},
        [PQC_ENCRYPTION] = {"keygen", "encrypt", "decrypt"},
    };
    return names[scheme->kind][step];
}

bool step_reads_secret_key(const struct pqc_scheme *scheme, enum step step)
{
    return (step == SEAL) == (scheme->kind == PQC_SIGNATURE);
}

#define RUNNER(name, step, call)                \
    static void name(void *exchange)            \
    {                                           \
        struct exchange *x = exchange;          \
        random_reseed(x->seeds[step]);          \
        x->failed |= x->scheme->call(&x->data); \
    }

RUNNER(run_keygen, KEYGEN, keygen)
RUNNER(run_seal, SEAL, seal)
RUNNER(run_open, OPEN, open)

void (*const step_runners[STEPS])(void *) = {run_keygen, run_seal, run_open};

/* A buffer's share of memory: whole cache lines, with a guard of one or more. */
static size_t padded(size_t bytes) { return (bytes + 2 * LINE - 1) / LINE * LINE; }

static void buffer_sizes(const struct pqc_scheme *scheme, size_t message_bytes, size_t sizes[BUFFERS])
{
    bool kem = scheme->kind == PQC_KEM;
    sizes[0] = scheme->public_key_bytes;
    sizes[1] = scheme->secret_key_bytes;
    sizes[2] = kem ? scheme->secret_bytes : message_bytes;
    sizes[3] = scheme->sealed_bytes + (kem ? 0 : message_bytes);
    sizes[4] = kem ? sizes[2] : sizes[3]; /* the NIST API lets `open` use that much */
}

size_t exchange_bytes(const struct pqc_scheme *scheme, size_t message_bytes)
{
    size_t sizes[BUFFERS], total = padded(sizeof(struct exchange));
    buffer_sizes(scheme, message_bytes, sizes);
    for (int i = 0; i < BUFFERS; i++)
        total += padded(sizes[i]);
    return total;
}

struct exchange *exchange_place(void *memory, const struct pqc_scheme *scheme, size_t message_bytes)
{
    size_t sizes[BUFFERS];
    uint8_t *buffers[BUFFERS], *next = (uint8_t *)memory + padded(sizeof(struct exchange));
    buffer_sizes(scheme, message_bytes, sizes);
    for (int i = 0; i < BUFFERS; i++) {
        buffers[i] = memset(next, 0, sizes[i]);
        memset(next + sizes[i], GUARD, LINE);
        next += padded(sizes[i]);
    }
    struct exchange *x = memory;
    *x = (struct exchange){
        .data = {buffers[0], buffers[1], buffers[2], buffers[3], buffers[4], sizes[2], 0, 0},
        .scheme = scheme,
        .sealed_room = sizes[3],
    };
    return x;
}

struct exchange *exchange_new(const struct pqc_scheme *scheme, size_t message_bytes)
{
    return exchange_place(allocate(exchange_bytes(scheme, message_bytes)), scheme, message_bytes);
}

void exchange_choose(struct exchange *x, uint64_t seed)
{
    x->seeds[SEAL] = random_derive(seed, SEAL);
    x->seeds[OPEN] = random_derive(seed, OPEN);
    random_reseed(random_derive(seed, STEPS));
    if (x->scheme->kind != PQC_KEM)
        random_fill(x->data.message, x->data.message_bytes);
}

void exchange_copy_inputs(struct exchange *to, const struct exchange *from, enum step step)
{
    memcpy(to->seeds, from->seeds, sizeof to->seeds);
    if (step == KEYGEN)
        return;
    memcpy(to->data.public_key, from->data.public_key, to->scheme->public_key_bytes);
    memcpy(to->data.secret_key, from->data.secret_key, to->scheme->secret_key_bytes);
    if (step == OPEN || to->scheme->kind != PQC_KEM)
        memcpy(to->data.message, from->data.message, to->data.message_bytes);
    if (step == OPEN) {
        to->data.sealed_bytes = from->data.sealed_bytes;
        memcpy(to->data.sealed, from->data.sealed, from->data.sealed_bytes);
    }
}

bool exchange_same_output(const struct exchange *a, const struct exchange *b, enum step step)
{
    const struct pqc_exchange *x = &a->data, *y = &b->data;
    if (step == KEYGEN)
        return !memcmp(x->public_key, y->public_key, a->scheme->public_key_bytes) &&
               !memcmp(x->secret_key, y->secret_key, a->scheme->secret_key_bytes);
    return x->sealed_bytes == y->sealed_bytes && !memcmp(x->sealed, y->sealed, x->sealed_bytes) &&
           !memcmp(x->message, y->message, x->message_bytes);
}

bool exchange_opened_right(const struct exchange *x)
{
    return !x->failed && x->data.opened_bytes == x->data.message_bytes &&
           !memcmp(x->data.opened, x->data.message, x->data.message_bytes);
}

void exchange_require_valid(const struct exchange *x, enum step step)
{
    const char *name = step_name(x->scheme, step);
    const uint8_t *buffers[BUFFERS] = {x->data.public_key, x->data.secret_key, x->data.message,
                                       x->data.sealed, x->data.opened};
    size_t sizes[BUFFERS];
    buffer_sizes(x->scheme, x->data.message_bytes, sizes);
    for (int i = 0; i < BUFFERS; i++)
        for (size_t at = 0; at < LINE; at++)
            if (buffers[i][sizes[i] + at] != GUARD)
                report_wrong("%s writes past the end of a buffer", name);
    if (x->failed)
        report_wrong("%s returned an error", name);
    if (x->data.sealed_bytes > x->sealed_room)
        report_wrong("%s gives more bytes than the scheme declares", name);
    if (step == OPEN && !exchange_opened_right(x))
        report_wrong("%s does not give back what %s put in", name, step_name(x->scheme, SEAL));
}
