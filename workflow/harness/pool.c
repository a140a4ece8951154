#include "pool.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "load.h"
#include "random.h"
#include "report.h"

static void run_checked(struct exchange *x, enum step step)
{
    step_runners[step](x);
    exchange_require_valid(x, step);
}

static bool read_key(struct exchange *x, const char *name)
{
    FILE *file = fopen(name, "rb");
    if (!file)
        return false;
    const size_t public = x->scheme->public_key_bytes, secret = x->scheme->secret_key_bytes;
    const bool whole = fread(x->data.public_key, 1, public, file) == public &&
                       fread(x->data.secret_key, 1, secret, file) == secret;
    fclose(file);
    return whole;
}

static void write_key(const struct exchange *x, const char *name)
{
    FILE *file = fopen(name, "wb");
    if (file) {
        fwrite(x->data.public_key, 1, x->scheme->public_key_bytes, file);
        fwrite(x->data.secret_key, 1, x->scheme->secret_key_bytes, file);
    }
    if (!file || ferror(file) || fclose(file) != 0)
        report_error("cannot keep a key in the scratch folder: %s", strerror(errno));
}

/* Slow keys are kept in files, so that a process makes only the newest and still has many. */
static void provide_key(const struct request *request, const struct build_request *owner, struct exchange *x,
                        uint64_t number)
{
    if (!request->kept_keys) {
        run_checked(x, KEYGEN);
        return;
    }
    char name[2 * MAX_NAME];
    const uint64_t kept = request->kept_keys - 1 - number % request->kept_keys;
    snprintf(name, sizeof name, "%s.%llu", owner->key_file, (unsigned long long)kept);
    if (!read_key(x, name)) {
        x->seeds[KEYGEN] = random_derive(request->seed, KEPT_KEY_STREAMS + kept);
        run_checked(x, KEYGEN);
        write_key(x, name);
    }
}

void pool_choose(struct exchange *x, uint64_t seed, uint64_t number)
{
    x->seeds[KEYGEN] = random_derive(seed, KEY_STREAMS + number);
    exchange_choose(x, random_derive(seed, INPUT_STREAMS + number));
}

struct exchange **pool_draw(const struct request *request, const struct build_request *owner, uint64_t seed)
{
    /* By a copy that is never timed: the branch predictor learns these very inputs,
     * and that made the build which drew them 1% faster than its control. */
    const struct pqc_scheme *scheme = load_build(owner->file);
    const size_t bytes = exchange_bytes(scheme, request->message_bytes);
    const size_t timed = request->pool_entries, count = timed + request->warm_entries;
    uint8_t *memory = allocate(count * bytes);
    struct exchange **pool = allocate(count * sizeof *pool);
    for (size_t i = 0; i < count; i++) {
        struct exchange *x = pool[i] = exchange_place(memory + i * bytes, scheme, request->message_bytes);
        /* The timed entries take their keys in turn. The warm-up has one key of its own. */
        const size_t holder = i < timed ? i % request->pool_keys : timed;
        if (holder != i)
            exchange_copy_inputs(x, pool[holder], SEAL);
        pool_choose(x, seed, i);
        if (holder == i)
            provide_key(request, owner, x, i < timed ? i : request->pool_keys);
        else
            x->seeds[KEYGEN] = pool[holder]->seeds[KEYGEN];
        run_checked(x, SEAL);
        run_checked(x, OPEN);
    }
    report("kept_keys %llu", (unsigned long long)request->kept_keys);
    return pool;
}
