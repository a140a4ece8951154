#include "tamper.h"

#include <inttypes.h>

#include "clock.h"
#include "digest.h"
#include "loaded.h"
#include "report.h"

enum { FIRST_BYTES = 4, MOST_BYTES = 1 << 13, OPEN_LOADED = 3 };

/* The lowest bit of a lattice ciphertext's byte mostly leaves the decrypted message as it was, so
 * only the comparison after re-encryption can notice it. */
enum { LOWEST_BIT = 0x01, WHOLE_BYTE = 0xff };

struct trial {
    const struct exchange *valid;
    struct exchange *plain, *loaded;
    void *key;
    bool must_notice;
};

static size_t common_divisor(size_t a, size_t b) { return b ? common_divisor(b, a % b) : a; }

/* Steps of this length visit every byte once, and any first few lie all along the input. */
static size_t golden_step(size_t bytes)
{
    size_t step = bytes * 618 / 1000;
    while (common_divisor(bytes, step) != 1)
        step++;
    return step;
}

static struct exchange *changed(struct exchange *x, const struct exchange *valid, size_t at, uint8_t bits)
{
    exchange_place(x, valid->scheme, valid->data.message_bytes);
    exchange_copy_inputs(x, valid, OPEN);
    x->data.sealed[at] ^= bits;
    return x;
}

/* After an error the output means nothing, and libraries differ in their error codes. */
static uint64_t add_outcome(uint64_t digest, const struct exchange *x)
{
    const uint8_t failed = x->failed != 0;
    const size_t bytes = x->data.opened_bytes < x->data.message_bytes ? x->data.opened_bytes : x->data.message_bytes;
    return digest_add(digest_add(digest, &failed, 1), x->data.opened, failed ? 0 : bytes);
}

static bool accepted(const struct exchange *x, uint8_t bits)
{
    /* A signature's encoding may have unused bits. */
    if (x->scheme->kind == PQC_SIGNATURE)
        return !x->failed && bits == WHOLE_BYTE;
    return exchange_opened_right(x);
}

static const struct exchange *try_change(const struct trial *trial, size_t at, uint8_t bits)
{
    const struct pqc_scheme *scheme = trial->valid->scheme;
    step_runners[OPEN](changed(trial->plain, trial->valid, at, bits));
    if (trial->must_notice && accepted(trial->plain, bits))
        report_wrong("%s does not notice a change to byte %zu of its input", step_name(scheme, OPEN), at);
    if (trial->key) {
        const struct loaded_operation operation = loaded_operation(scheme, OPEN_LOADED);
        changed(trial->loaded, trial->valid, at, bits)->key = trial->key;
        operation.run(trial->loaded);
        if (add_outcome(DIGEST_START, trial->loaded) != add_outcome(DIGEST_START, trial->plain))
            report_wrong("%s answers a change to byte %zu otherwise than %s", operation.name, at,
                         step_name(scheme, OPEN));
    }
    return trial->plain;
}

void tamper_with(const struct exchange *valid, bool must_notice, uint64_t cpu_ms)
{
    const struct pqc_scheme *scheme = valid->scheme;
    const size_t bytes = valid->data.sealed_bytes, message_bytes = valid->data.message_bytes;
    if (bytes == 0)
        report_wrong("%s gives no output", step_name(scheme, SEAL));
    struct trial trial = {valid, exchange_new(scheme, message_bytes), exchange_new(scheme, message_bytes), NULL,
                          must_notice};
    if (scheme->loaded) {
        changed(trial.loaded, valid, 0, 0)->key = trial.key = allocate(loaded_key_bytes(scheme, OPEN));
        loaded_key_load(trial.loaded, OPEN);
    }
    const size_t step = golden_step(bytes), all = bytes < MOST_BYTES ? bytes : MOST_BYTES;
    const uint64_t started = cpu_ns();
    for (size_t done = 0, goal = FIRST_BYTES; done < all; goal *= 2) {
        goal = goal < all ? goal : all;
        if (done && (cpu_ns() - started) / done * goal > cpu_ms * 1000000)
            break;
        uint64_t digest = DIGEST_START;
        for (; done < goal; done++) {
            const size_t at = (bytes - 1 + done * step) % bytes;
            digest = add_outcome(digest, try_change(&trial, at, LOWEST_BIT));
            digest = add_outcome(digest, try_change(&trial, at, WHOLE_BYTE));
        }
        report("tampered %zu %08" PRIx64, done, digest >> 32);
    }
    if (trial.key)
        loaded_key_release(scheme, OPEN, trial.key);
}
