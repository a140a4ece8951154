#include "answers.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "clock.h"
#include "drbg.h"
#include "random.h"
#include "report.h"
#include "shake.h"

static void write_hex(FILE *file, const char *label, const uint8_t *data, size_t bytes)
{
    fprintf(file, "%s = ", label);
    for (size_t i = 0; i < bytes; i++)
        fprintf(file, "%02X", data[i]);
    fputc('\n', file);
}

static void write_record(FILE *file, const uint8_t *seed, const struct exchange *x)
{
    const struct pqc_exchange *data = &x->data;
    const enum pqc_kind kind = x->scheme->kind;
    fputs("count = 0\n", file);
    write_hex(file, "seed", seed, DRBG_SEED_BYTES);
    if (kind != PQC_KEM) {
        fprintf(file, "mlen = %zu\n", data->message_bytes);
        write_hex(file, "msg", data->message, data->message_bytes);
    }
    write_hex(file, "pk", data->public_key, x->scheme->public_key_bytes);
    write_hex(file, "sk", data->secret_key, x->scheme->secret_key_bytes);
    const char *sealed = kind == PQC_KEM ? "ct" : kind == PQC_SIGNATURE ? "sm" : "c";
    if (kind != PQC_KEM)
        fprintf(file, "%slen = %zu\n", sealed, data->sealed_bytes);
    write_hex(file, sealed, data->sealed, data->sealed_bytes);
    if (kind == PQC_KEM)
        write_hex(file, "ss", data->message, data->message_bytes);
}

struct known_answer answers_write(const struct pqc_scheme *scheme, bool by_shake)
{
    void (*const reseed)(const uint8_t *) = by_shake ? shake_reseed : drbg_reseed;
    const pqc_fill fill = by_shake ? shake_fill : drbg_fill;
    /* The lengths that NIST's generators give the first message. */
    struct exchange *x = exchange_new(scheme, scheme->kind == PQC_SIGNATURE ? 33 : 16);
    uint8_t seed[DRBG_SEED_BYTES];
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)i;
    reseed(seed);
    fill(seed, sizeof seed);
    if (scheme->kind != PQC_KEM)
        fill(x->data.message, x->data.message_bytes);

    struct known_answer known = {x, 0};
    scheme->use_random(fill);
    reseed(seed);
    const uint64_t started = wall_ns();
    for (enum step step = KEYGEN; step < STEPS; step++) {
        step_runners[step](x);
        if (step == KEYGEN)
            known.keygen_ns = wall_ns() - started;
        exchange_require_valid(x, step);
    }
    scheme->use_random(random_fill);

    FILE *file = fopen("answers", "w");
    if (file)
        write_record(file, seed, x);
    if (!file || ferror(file) || fclose(file) != 0)
        report_error("cannot write the known answers: %s", strerror(errno));
    return known;
}
