/* Checks one build. It reports digests of the outputs, which the driver compares
 * between variants, and a rough cost of each operation, by which it plans. */
#include <inttypes.h>
#include <string.h>

#include "answers.h"
#include "arm.h"
#include "digest.h"
#include "load.h"
#include "random.h"
#include "report.h"
#include "shake.h"
#include "tamper.h"
#include "tasks.h"

enum { TRIPS_PER_KEY = 4, INNER_SEEDS = 16 };

static uint64_t digest;

static void absorb(const void *data, size_t bytes) { digest = digest_add(digest, data, bytes); }

static uint64_t take_digest(void)
{
    uint64_t taken = digest;
    digest = DIGEST_START;
    return taken;
}

struct cost {
    double least, total, calls;
};

static void add_cost(struct cost *cost, uint64_t started_ns, double calls)
{
    double each = (double)(wall_ns() - started_ns) / calls;
    if (cost->calls == 0 || each < cost->least)
        cost->least = each;
    cost->total += each * calls;
    cost->calls += calls;
}

static void report_cost(const char *operation, const struct cost *cost, size_t slots, bool in_place)
{
    report("operation %s %.2f %.2f %zu %d", operation, cost->least, cost->total / cost->calls, slots, in_place);
}

static void run_step(struct exchange *x, enum step step, struct cost costs[STEPS])
{
    uint64_t started = wall_ns();
    step_runners[step](x);
    add_cost(&costs[step], started, 1);
    exchange_require_valid(x, step);
}

static struct exchange *restart(struct exchange *spare, const struct exchange *from, enum step step)
{
    exchange_place(spare, from->scheme, from->data.message_bytes);
    exchange_copy_inputs(spare, from, step);
    return spare;
}

static bool repeats(const struct exchange *x, struct exchange *spare, enum step step)
{
    step_runners[step](restart(spare, x, step));
    exchange_require_valid(spare, step);
    return exchange_same_output(spare, x, step);
}

/* With a loaded key, each step must give what it gives from bytes, on a second use too. */
static void check_loaded(const struct exchange *x, struct exchange *spare, bool repeatable,
                         struct cost costs[LOADED_OPERATIONS])
{
    static void *key;
    if (!key)
        key = allocate(loaded_key_bytes(x->scheme, SEAL) + loaded_key_bytes(x->scheme, OPEN));
    for (int i = 0; i < LOADED_OPERATIONS; i++) {
        const struct loaded_operation operation = loaded_operation(x->scheme, i);
        restart(spare, x, operation.step)->key = key;
        if (!operation.only_loads)
            loaded_key_load(spare, operation.step);
        for (int use = 0; use < 2; use++) {
            restart(spare, x, operation.step)->key = key;
            uint64_t started = wall_ns();
            operation.run(spare);
            add_cost(&costs[i], started, 1);
            if (spare->failed)
                report_wrong("%s returned an error", operation.name);
            if (operation.only_loads)
                continue;
            if (operation.step == OPEN ? !exchange_opened_right(spare)
                                       : repeatable && !exchange_same_output(spare, x, SEAL))
                report_wrong("%s gives another output than %s", operation.name, step_name(x->scheme, operation.step));
            exchange_require_valid(spare, operation.step);
        }
        if (!operation.only_loads)
            loaded_key_release(x->scheme, operation.step, key);
    }
}

static void check_exchanges(const struct request *request, const struct pqc_scheme *scheme)
{
    struct exchange *x = exchange_new(scheme, request->message_bytes);
    struct exchange *spare = exchange_new(scheme, request->message_bytes);
    struct exchange *first = exchange_new(scheme, request->message_bytes);
    struct cost costs[STEPS] = {{0}}, loaded_costs[LOADED_OPERATIONS] = {{0}};
    const uint64_t deadline = wall_ns() + request->gate_ms * 1000000;
    /* The known answer is a round trip too. It lends its key to the next trips, and shows that the
     * coins alone fix the outputs, so a slow build makes one key and repeats nothing. */
    struct known_answer known = {0};
    if (request->gate_answers) {
        shake_domain = (uint8_t)request->gate_domain;
        known = answers_write(scheme, request->gate_shake);
        memcpy(x->data.public_key, known.exchange->data.public_key, scheme->public_key_bytes);
        memcpy(x->data.secret_key, known.exchange->data.secret_key, scheme->secret_key_bytes);
    }
    const uint64_t least_trips = known.exchange ? 1 : 2, first_key = known.exchange ? TRIPS_PER_KEY : 0;
    bool repeatable = true;
    for (uint64_t trip = 0; trip < request->gate_trips && (trip < least_trips || wall_ns() < deadline); trip++) {
        uint64_t seed = random_derive(request->seed, trip);
        if (trip >= first_key && trip % TRIPS_PER_KEY == 0) {
            x->seeds[KEYGEN] = random_derive(request->seed, KEY_STREAMS + trip);
            run_step(x, KEYGEN, costs);
            absorb(x->data.public_key, scheme->public_key_bytes);
            absorb(x->data.secret_key, scheme->secret_key_bytes);
        }
        exchange_choose(x, seed);
        run_step(x, SEAL, costs);
        run_step(x, OPEN, costs);
        absorb(x->data.sealed, x->data.sealed_bytes);
        absorb(x->data.message, x->data.message_bytes);
        report("trip %016" PRIx64, take_digest());
        if (trip == first_key)
            repeatable = repeats(x, spare, SEAL) && repeats(x, spare, KEYGEN);
        if (trip == 0)
            exchange_copy_inputs(first, x, OPEN);
        if (scheme->loaded)
            check_loaded(x, spare, repeatable, loaded_costs);
    }
    report("repeatable %d", repeatable);
    if (request->gate_tampers)
        tamper_with(known.exchange ? known.exchange : first, request->gate_notices, request->gate_ms / 2);
    if (costs[KEYGEN].calls == 0)
        costs[KEYGEN] = (struct cost){(double)known.keygen_ns, (double)known.keygen_ns, 1};
    const size_t bytes = exchange_bytes(scheme, request->message_bytes);
    for (enum step step = KEYGEN; step < STEPS; step++)
        report_cost(step_name(scheme, step), &costs[step], warm_slots(bytes), false);
    for (int i = 0; scheme->loaded && i < LOADED_OPERATIONS; i++) {
        const struct loaded_operation operation = loaded_operation(scheme, i);
        report_cost(operation.name, &loaded_costs[i], warm_slots(bytes + loaded_key_bytes(scheme, operation.step)),
                    false);
    }
}

static void try_inner(const struct pqc_inner *inner)
{
    const size_t stride = inner_slot_bytes(inner);
    const size_t slots = warm_slots(stride);
    uint8_t *work = allocate(slots * stride);
    struct cost cost = {0};
    size_t calls = 1;
    for (int trial = 0; trial < 32 && cost.total < 1e7; trial++) {
        for (size_t slot = 0; slot < calls; slot++)
            inner->draw(work + slot * stride);
        uint64_t started = wall_ns();
        for (size_t slot = 0; slot < calls; slot++)
            inner->run(work + slot * stride);
        add_cost(&cost, started, (double)calls);
        if (cost.least < 1e4)
            calls = slots;
    }
    report_cost(inner->name, &cost, slots, inner->in_place);
}

static void try_turns(const struct pqc_inner *inner, const struct pqc_turns *turns)
{
    void *slot = allocate(inner_slot_bytes(inner));
    struct cost cost = {0};
    for (int trial = 0; trial < 32; trial++) {
        inner->draw(slot);
        uint64_t own_ns = 0;
        do {
            const uint64_t started = wall_ns();
            inner->run(slot);
            own_ns += wall_ns() - started;
        } while (turns->answer(slot));
        add_cost(&cost, wall_ns() - own_ns, 1);
    }
    report_cost(inner->name, &cost, 1, true);
}

static void check_inner(const struct request *request, const struct pqc_scheme *scheme)
{
    for (uint64_t i = 0; i < INNER_SEEDS; i++) {
        random_reseed(random_derive(request->seed, i));
        const char *fault = scheme->check_inner(absorb);
        if (fault)
            report_wrong("%s", fault);
    }
    report("inner %016" PRIx64, take_digest());
    for (const struct pqc_inner *inner = scheme->inner; inner->name; inner++)
        if (scheme->turns)
            try_turns(inner, scheme->turns);
        else
            try_inner(inner);
}

static void report_code(const struct pqc_scheme *scheme)
{
    if (scheme->version)
        report("version %.100s", scheme->version());
    if (scheme->code_path)
        report("code_path %.100s", scheme->code_path());
}

void task_describe(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    report_code(load_only_build(request));
}

/* The first build meets the last, which may be itself. */
void task_meet(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    report_running(0);
    const struct pqc_scheme *own = load_build(request->builds[0].file);
    const struct pqc_scheme *other = request->build_count > 1 ? load_build(request->builds[1].file) : own;
    if (!own->turns || !other->turns)
        report_wrong("it takes no turns");
    own->turns->meet(other->turns->peer);
}

void task_gate(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    const struct pqc_scheme *scheme = load_only_build(request);
    report("sizes %zu %zu %zu %zu", scheme->public_key_bytes, scheme->secret_key_bytes,
           scheme->sealed_bytes, scheme->secret_bytes);
    report("takes_turns %d", scheme->turns != NULL);
    take_digest();
    if (scheme->kind == PQC_FUNCTION)
        /* Its outputs must be those of the other variants, unless a peer has a say in them. */
        report("repeatable %d", !scheme->turns);
    else
        check_exchanges(request, scheme);
    if (scheme->inner)
        check_inner(request, scheme);
    report_code(scheme);
}
