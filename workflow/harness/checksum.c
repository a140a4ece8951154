/* Computes the checksum that SUPERCOP keeps in `checksumsmall`: a hash of eight round trips with
 * fixed coins. SUPERCOP's tests of alignment and overlap add nothing to it, and are left out. */
#include <stdio.h>
#include <string.h>

#include "exchange.h"
#include "load.h"
#include "report.h"
#include "snuffle.h"
#include "tasks.h"

enum { TRIPS = 8, LONGEST_MESSAGE = 128, FORGERIES = 3, OPENINGS = 4, CHUNK = 16 };
enum { COIN_BLOCKS = 12, MARGIN = 16 };

/* The scheme's coins: ChaCha20 from a zero key, where each batch begins with the next key. */
static void fill_coins(uint8_t *out, size_t bytes)
{
    static uint8_t batch[COIN_BLOCKS * SNUFFLE_BLOCK];
    static size_t used = sizeof batch;
    for (size_t i = 0; i < bytes; i++) {
        if (used == sizeof batch) {
            for (uint32_t block = COIN_BLOCKS; block--;) /* the key's own block goes last */
                chacha20_block(batch + block * SNUFFLE_BLOCK, batch, block);
            used = SNUFFLE_KEY;
        }
        out[i] = batch[used++];
    }
}

static void salsa20_stream(uint8_t *out, size_t bytes, const char *key, uint64_t nonce, size_t skip)
{
    uint8_t block[SNUFFLE_BLOCK], input[CHUNK];
    for (size_t at = skip; at < skip + bytes; at++) {
        if (at == skip || at % SNUFFLE_BLOCK == 0) {
            for (int i = 0; i < 8; i++) {
                input[i] = (uint8_t)(nonce >> 8 * i);
                input[8 + i] = (uint8_t)(at / SNUFFLE_BLOCK >> 8 * i);
            }
            salsa20_block(block, (const uint8_t *)key, input);
        }
        *out++ = block[at % SNUFFLE_BLOCK];
    }
}

static void draw_input(uint8_t *out, size_t bytes)
{
    static uint64_t draws;
    salsa20_stream(out, bytes, "generate inputs for test vectors", draws++, 0);
}

static uint64_t draw_below(uint64_t bound)
{
    uint8_t bytes[8];
    uint64_t number = 0;
    draw_input(bytes, sizeof bytes);
    for (int i = 0; i < 8; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return number % bound;
}

/* Output bytes that a scheme leaves unwritten are hashed too, so they must hold SUPERCOP's pad. */
static void pad_outputs(struct exchange *x, uint64_t trip)
{
    static const char key[] = "generate pad to catch overwrites";
    const uint64_t first = trip * (x->scheme->kind == PQC_KEM ? 23 : 24); /* pads drawn per trip */
    salsa20_stream(x->data.public_key, x->scheme->public_key_bytes, key, first, MARGIN);
    salsa20_stream(x->data.secret_key, x->scheme->secret_key_bytes, key, first + 1, MARGIN);
    salsa20_stream(x->data.sealed, x->sealed_room, key, first + 2, MARGIN);
}

static uint8_t state[SNUFFLE_BLOCK];

static void hash(const uint8_t *data, size_t bytes)
{
    const size_t rest = bytes % CHUNK;
    for (size_t at = 0; at < bytes - rest; at += CHUNK)
        salsa20_block(state, state, data + at);
    uint8_t last[CHUNK] = {0};
    memcpy(last, data + bytes - rest, rest);
    last[rest] = 1;
    state[0] ^= 1;
    salsa20_block(state, state, last);
}

static void run(struct exchange *x, enum step step)
{
    step_runners[step](x);
    exchange_require_valid(x, step);
}

/* Only a KEM's answers are hashed, but a signature's forgeries use up inputs too. */
static void forge(struct exchange *x)
{
    struct pqc_exchange *data = &x->data;
    for (int i = 0; i < FORGERIES; i++) {
        const uint64_t change = 1 + draw_below(255);
        data->sealed[draw_below(data->sealed_bytes)] += (uint8_t)change;
        if (x->scheme->kind != PQC_KEM)
            continue;
        if (x->scheme->open(data) == 0)
            hash(data->opened, data->opened_bytes);
        else
            hash(data->sealed, data->sealed_bytes);
    }
}

static void hash_trip(const struct pqc_scheme *scheme, void *memory, uint64_t trip)
{
    const bool kem = scheme->kind == PQC_KEM;
    struct exchange *x = exchange_place(memory, scheme, kem ? 0 : draw_below(LONGEST_MESSAGE + 1));
    struct pqc_exchange *data = &x->data;
    pad_outputs(x, trip);
    run(x, KEYGEN);
    hash(data->public_key, scheme->public_key_bytes);
    hash(data->secret_key, scheme->secret_key_bytes);
    if (!kem)
        draw_input(data->message, data->message_bytes);
    run(x, SEAL);
    if (data->sealed_bytes == 0)
        report_wrong("%s gives no output", step_name(scheme, SEAL));
    hash(data->sealed, data->sealed_bytes);
    if (kem)
        hash(data->message, data->message_bytes);
    for (int i = 0; i < OPENINGS; i++) /* as often as SUPERCOP, in case it draws coins */
        run(x, OPEN);
    hash(data->opened, data->opened_bytes);
    if (scheme->kind != PQC_ENCRYPTION)
        forge(x);
}

void task_checksum(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    const struct pqc_scheme *scheme = load_only_build(request);
    scheme->use_random(fill_coins);
    void *memory = allocate(exchange_bytes(scheme, LONGEST_MESSAGE));
    for (uint64_t trip = 0; trip < TRIPS; trip++)
        hash_trip(scheme, memory, trip);
    char digits[2 * SNUFFLE_KEY + 1];
    for (int i = 0; i < SNUFFLE_KEY; i++)
        sprintf(digits + 2 * i, "%02x", state[i]);
    report("checksum %s", digits);
}
