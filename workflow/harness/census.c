#include "census.h"

#include "load.h"
#include "pool.h"
#include "probing.h"
#include "report.h"

struct sample *census_take(const struct arm *arm, uint32_t index, const struct clock *clock,
                           const struct clock *counter, struct sample *next)
{
    const struct request *request = arm->request;
    const uint64_t each = arm->asked->census, keys = request->pool_keys;
    report_running((int)arm->asked->build);
    /* A copy of its own, to which the arm's inputs are as new as the others. */
    const struct pqc_scheme *scheme = load_build(request->builds[arm->asked->build].file);
    struct exchange *x = exchange_new(scheme, request->message_bytes);
    struct probes latest = probing_take();
    /* The arm's inputs are spread evenly among the others, so that they meet the same disturbances. */
    for (uint64_t call = 0; call < each * arm->asked->samples; call++) {
        const uint64_t input = call / each, ahead = each - 1 - call % each;
        exchange_copy_inputs(x, arm->pool[(input + keys - ahead % keys) % keys], SEAL);
        pool_choose(x, arm->seed, ahead ? request->pool_entries + request->warm_entries + call : input);
        if (arm->step == OPEN)
            step_runners[SEAL](x);
        *next = (struct sample){.start_ns = wall_ns(), .arm = index, .role = CENSUS, .before = latest};
        next->input = ahead ? NO_INPUT : (uint32_t)input;
        const uint64_t counted = counter ? counter->read() : 0, start = clock->read();
        step_runners[arm->step](x);
        next->ticks = clock->read() - start;
        next->counted = counter ? counter->read() - counted : 0;
        next++->after = latest = probing_take();
        exchange_require_valid(x, arm->step);
    }
    return next;
}
