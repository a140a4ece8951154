#include "arm.h"

#include <string.h>

#include "load.h"
#include "pool.h"
#include "random.h"
#include "report.h"

size_t inner_slot_bytes(const struct pqc_inner *inner) { return (inner->bytes + 63) / 64 * 64; }

static void find_operation(struct arm *arm)
{
    const char *name = arm->asked->operation;
    for (arm->step = KEYGEN; arm->step < STEPS; arm->step++)
        if (arm->scheme->kind != PQC_FUNCTION && strcmp(name, step_name(arm->scheme, arm->step)) == 0) {
            arm->run = step_runners[arm->step];
            arm->slot_bytes = exchange_bytes(arm->scheme, arm->request->message_bytes);
            return;
        }
    for (int i = 0; arm->scheme->loaded && i < LOADED_OPERATIONS; i++) {
        const struct loaded_operation operation = loaded_operation(arm->scheme, i);
        if (strcmp(name, operation.name) == 0) {
            arm->keys = allocate(sizeof *arm->keys);
            *arm->keys = (struct arm_keys){operation, NULL, loaded_key_bytes(arm->scheme, operation.step), 0};
            arm->step = operation.step;
            arm->run = operation.run;
            arm->slot_bytes = exchange_bytes(arm->scheme, arm->request->message_bytes);
            return;
        }
    }
    for (arm->inner = arm->scheme->inner; arm->inner && arm->inner->name; arm->inner++)
        if (strcmp(name, arm->inner->name) == 0) {
            arm->run = arm->inner->run;
            arm->slot_bytes = inner_slot_bytes(arm->inner);
            return;
        }
    report_wrong("it has no operation %s", name);
}

size_t warm_slots(size_t slot_bytes) { return slot_bytes < WARM_BYTES / 2 ? WARM_BYTES / slot_bytes : 2; }

static size_t count_slots(const struct arm *arm)
{
    const size_t bytes = arm->slot_bytes + (arm->keys ? arm->keys->stride : 0), batch = arm->asked->batch;
    const bool one_input = !arm->inner && arm->request->pool_entries == 1; /* as in a published protocol */
    if (arm->inner && arm->inner->in_place)
        return batch;
    const size_t warm = one_input && bytes > WARM_BYTES / 2 ? 1 : warm_slots(bytes);
    return batch < warm ? batch : warm;
}

struct arm *arms_create(const struct request *request)
{
    const struct pqc_scheme *schemes[MAX_BUILDS] = {0};
    struct exchange **pools[MAX_BUILDS] = {0};
    size_t order[MAX_BUILDS];
    uint64_t state = random_derive(request->seed, LOAD_STREAM);
    random_order(&state, order, request->build_count);
    for (size_t i = 0; i < request->build_count; i++) {
        report_running((int)order[i]);
        schemes[order[i]] = load_build(request->builds[order[i]].file);
    }

    struct arm *arms = allocate(request->arm_count * sizeof *arms);
    for (size_t i = 0; i < request->arm_count; i++) {
        struct arm *arm = &arms[i];
        arm->asked = &request->arms[i];
        arm->request = request;
        arm->seed = request->seed + i / (request->arm_count / request->turns);
        const struct build_request *build = &request->builds[arm->asked->build];
        arm->scheme = schemes[arm->asked->build];
        arm->repeatable = build->repeatable;
        report_running((int)arm->asked->build);
        find_operation(arm);
        if (arm->scheme->turns && strcmp(request->task, "paired") && strcmp(request->task, "probe_check"))
            report_unsupported("only the protocol paired can time one side of an exchange of turns");
        arm->slots = count_slots(arm);
        if (arm->keys)
            arm->keys->memory = allocate(arm->slots * arm->keys->stride);
        if (!arm->inner && !pools[build->pool_owner]) {
            report_running((int)build->pool_owner);
            pools[build->pool_owner] = pool_draw(request, &request->builds[build->pool_owner], arm->seed);
        }
        arm->pool = pools[build->pool_owner];
    }
    report_running(NO_BUILD);
    return arms;
}

size_t arms_work_bytes(const struct arm *arms, size_t count)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        if (arms[i].slots * arms[i].slot_bytes > most)
            most = arms[i].slots * arms[i].slot_bytes;
    return most;
}

static size_t entry_number(const struct request *request, uint64_t index, size_t slot)
{
    if (index == WARM_INPUT && request->warm_entries)
        return request->pool_entries + slot % request->warm_entries;
    return (index * request->stride + slot) % request->pool_entries;
}

static const struct exchange *pool_entry(const struct arm *arm, uint64_t index, size_t slot)
{
    return arm->pool[entry_number(arm->request, index, slot)];
}

bool arm_repeats(const struct arm *arm, uint64_t last, uint64_t next)
{
    const struct request *request = arm->request;
    if (arm->inner || last == next || last == WARM_INPUT)
        return last == next;
    return entry_number(request, last, (arm->asked->batch - 1) % arm->slots) % request->pool_keys ==
           entry_number(request, next, 0) % request->pool_keys;
}

/* A key is loaded anew for each sample, so that it is as warm as the other inputs. */
static void stage_keys(const struct arm *arm, uint8_t *work)
{
    struct arm_keys *keys = arm->keys;
    while (keys->held)
        loaded_key_release(arm->scheme, arm->step, keys->memory + --keys->held * keys->stride);
    for (size_t slot = 0; slot < arm->slots; slot++, work += arm->slot_bytes) {
        struct exchange *x = (void *)work;
        x->key = keys->memory + slot * keys->stride;
        if (!keys->operation.only_loads) {
            loaded_key_load(x, arm->step);
            keys->held++;
        }
    }
}

void arm_stage(const struct arm *arm, uint8_t *work, uint64_t index)
{
    random_reseed(random_derive(arm->seed, index));
    for (size_t slot = 0; slot < arm->slots; slot++) {
        uint8_t *memory = work + slot * arm->slot_bytes;
        if (arm->inner)
            arm->inner->draw(memory);
        else
            exchange_copy_inputs(exchange_place(memory, arm->scheme, arm->request->message_bytes),
                                 pool_entry(arm, index, slot), arm->step);
    }
    if (arm->keys)
        stage_keys(arm, work);
}

void arm_check(const struct arm *arm, const uint8_t *work, uint64_t index)
{
    for (size_t slot = 0; !arm->inner && slot < arm->slots; slot++, work += arm->slot_bytes) {
        const struct exchange *x = (const void *)work;
        if (arm->keys && arm->keys->operation.only_loads) {
            if (x->failed)
                report_wrong("%s returned an error", arm->asked->operation);
            continue;
        }
        exchange_require_valid(x, arm->step);
        if (arm->step != OPEN && arm->repeatable &&
            !exchange_same_output(x, pool_entry(arm, index, slot), arm->step))
            report_wrong("%s gave another output for the same input", arm->asked->operation);
    }
}

/* Assembly that leaves the upper halves of the vector registers in use slows the SSE
 * code of whichever arm comes next, by up to two fifths. */
void arm_forget_previous(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
#endif
}

void arm_warm_up(const struct arm *arm, uint8_t *work)
{
    arm_forget_previous();
    const bool in_place = arm->inner && arm->inner->in_place;
    for (uint64_t call = 0; call < arm->asked->warm_ups; call++) {
        if (call == 0 || (in_place && call % arm->slots == 0))
            arm_stage(arm, work, WARM_INPUT);
        uint8_t *const slot = work + call % arm->slots * arm->slot_bytes;
        do
            arm->run(slot);
        while (arm->scheme->turns && arm->scheme->turns->answer(slot));
    }
}
