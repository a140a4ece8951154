/* The `paired` protocol's sampler. It holds back while the core is shared and takes a disturbed
 * sample again, but every sample that it takes is written, and judged later. */
#include <alloca.h>

#include "arm.h"
#include "census.h"
#include "probing.h"
#include "random.h"
#include "report.h"
#include "sorting.h"
#include "tasks.h"

enum { PAGE = 4096, STRETCH_NS = 2000000, LEAD_IN_NS = 6000000 };
enum { QUIET_IN_A_ROW = 4, QUIET_IN_A_ROW_TO_START = 16 };
enum { IDLE_SAMPLES_PER_CHECK = 200 };
enum { TAKES_AGAIN = 2 }; /* of a slow input: interrupts come in bursts, and can hit it twice */
enum { FRESH_PROBE_NS = 8000 }; /* a probe this recent also serves the next sample */
/* A sample is slow above this multiple of its arm's lower quartile. Where interrupts are watched for, the
 * ordinary ones are subtracted instead. A neighbour can double a long call. */
static const double SLOW = 1.05, SLOW_IF_WATCHED = 1.3, SLOW_IF_LONG = 2;

struct sampler {
    const struct request *request;
    const struct clock *clock, *counter;
    struct sample *next, *unchecked;
    uint8_t multiply_sixteenths; /* at the last check of the core */
    double overhead, counter_overhead;
    uint64_t patience_ns, waited_ns, retakes_left;
    uint64_t *spares_used; /* by arm */
    uint32_t *first_waiting, *end_of_waiting; /* the inputs that the visit has yet to take */
    double *lengths; /* room to sort one arm's samples in */
    struct probes latest;
    uint64_t latest_ns;
    uint64_t watched_ns, quiet_ns;
    const struct arm *arms;
    size_t first_arm, arm_count, exercised; /* of the present turn */
    uint8_t *work;
};

static bool is_quiet(const struct sampler *sampler, struct probes probes)
{
    return probes_are_quiet(probes, sampler->overhead, sampler->request->quiet_ppm);
}

/* The time between two probes counts as quiet if both are: an interrupt can make one look so. */
static struct probes probe(struct sampler *sampler)
{
    const bool was_quiet = sampler->latest.latency && is_quiet(sampler, sampler->latest);
    sampler->latest = probing_take();
    const uint64_t now = wall_ns(), elapsed = now - sampler->latest_ns;
    sampler->watched_ns += elapsed;
    sampler->quiet_ns += was_quiet && is_quiet(sampler, sampler->latest) ? elapsed : 0;
    sampler->latest_ns = now;
    return sampler->latest;
}

/* Some cores adapt to the code of the last few milliseconds. After a run of probes alone, Zen 3
 * runs code that makes many calls up to half slower, so no wait is spent on probes alone. */
static void exercise(struct sampler *sampler)
{
    if (!sampler->arm_count)
        return;
    const struct arm *arm = &sampler->arms[sampler->first_arm + sampler->exercised++ % sampler->arm_count];
    report_running((int)arm->asked->build);
    if (!arm->asked->probe_period_us)
        arm_warm_up(arm, sampler->work);
}

static bool await_quiet(struct sampler *sampler, int in_a_row, uint64_t deadline)
{
    for (int seen = 0; seen < in_a_row;) {
        if (wall_ns() >= deadline)
            return false;
        seen = is_quiet(sampler, probe(sampler)) ? seen + 1 : 0;
        if (!seen)
            exercise(sampler);
    }
    return true;
}

static bool has_patience(const struct sampler *sampler) { return sampler->waited_ns < sampler->patience_ns; }

/* False if the core is still disturbed when the patience runs out. */
static bool wait_for_quiet(struct sampler *sampler)
{
    if (is_quiet(sampler, sampler->latest))
        return true;
    if (!has_patience(sampler))
        return false;
    const uint64_t began = wall_ns();
    const bool found = await_quiet(sampler, QUIET_IN_A_ROW, began + sampler->patience_ns - sampler->waited_ns);
    sampler->waited_ns += wall_ns() - began;
    return found;
}

/* Clocks each of the arm's own turns, and leaves in the sum the overhead of only one reading.
 * Returns their share of the time that passed. */
static double time_turns(const struct sampler *sampler, const struct arm *arm, uint8_t *work, struct sample *sample)
{
    const struct clock *counter = sampler->counter;
    uint64_t (*const read)(void) = sampler->clock->read;
    const uint64_t began = read();
    unsigned further = 0;
    for (;; further++) {
        const uint64_t counted = counter ? counter->read() : 0, start = read();
        arm->run(work);
        sample->ticks += read() - start;
        sample->counted += counter ? counter->read() - counted : 0;
        probing_paused = true;
        const bool goes_on = arm->scheme->turns->answer(work);
        probing_paused = false;
        if (!goes_on)
            break;
    }
    const uint64_t extra = (uint64_t)(further * sampler->overhead);
    const uint64_t extra_counted = (uint64_t)(further * sampler->counter_overhead);
    sample->ticks -= extra < sample->ticks ? extra : 0;
    sample->counted -= extra_counted < sample->counted ? extra_counted : 0;
    return (double)sample->ticks / (double)(read() - began + 1);
}

static void take_sample(struct sampler *sampler, const struct arm *arm, uint8_t *work)
{
    const struct clock *counter = sampler->counter;
    uint64_t (*const read)(void) = sampler->clock->read;
    struct sample *sample = sampler->next++;
    sample->before = wall_ns() - sampler->latest_ns < FRESH_PROBE_NS ? sampler->latest : probe(sampler);
    if (arm->asked->probe_period_us)
        probing_start_timer(arm->asked->probe_period_us);
    const uint64_t began_ns = arm->asked->correct_interrupts ? wall_ns() : 0;
    double own_share = 1;
    if (arm->scheme->turns) {
        own_share = time_turns(sampler, arm, work, sample);
    } else {
        const uint64_t counted = counter ? counter->read() : 0, start = read();
        arm_run(arm, work);
        sample->ticks = read() - start;
        sample->counted = counter ? counter->read() - counted : 0;
    }
    const uint64_t ticks = sample->ticks;
    const uint64_t ns = arm->asked->correct_interrupts ? (uint64_t)(own_share * (double)(wall_ns() - began_ns)) : 0;
    if (arm->asked->probe_period_us)
        probing_collect(sample);
    sample->after = probe(sampler);
    clock_require_progress(sampler->clock, ticks);
    if (arm->asked->correct_interrupts)
        sample->interrupt_ppm = probing_interrupt_share(ticks, ns);
    if (arm->asked->probe_period_us)
        probing_stop_timer();
}

static bool passed_probes(const struct sampler *sampler, const struct sample *sample)
{
    const double before = sample->before.latency - sampler->overhead;
    const double after = sample->after.latency - sampler->overhead;
    const double most = 1 + (double)sampler->request->drift_ppm / 1e6;
    return is_quiet(sampler, sample->before) && is_quiet(sampler, sample->after) && after <= most * before &&
           before <= most * after;
}

/* A retake has a new input, as code runs faster on one that it has met. But new inputs would replace
 * long calls by short ones where the cost varies, so there the same input goes to the back of the queue.
 * A call that is probed inside is never taken again: it may well outlast every quiet period. */
static void queue_retake(struct sampler *sampler, const struct arm *arm, const struct sample *sample)
{
    if (arm->asked->probe_period_us || !sampler->retakes_left || !has_patience(sampler))
        return;
    uint32_t input = sample->input;
    if (sample->role == CHECKED) {
        if (sampler->spares_used[sample->arm] == sampler->request->spare_inputs)
            return;
        input = (uint32_t)(arm->asked->samples + sampler->spares_used[sample->arm]++);
    }
    sampler->retakes_left--;
    *sampler->end_of_waiting++ = input;
}

/* Takes the waiting inputs with one arm, with the stack moved down by `shift`. False if it gave up
 * for want of quiet. */
__attribute__((noinline)) static bool visit(struct sampler *sampler, size_t index, enum role role, uint8_t *work,
                                            size_t shift)
{
    __asm__ volatile("" : : "r"(alloca(shift)) : "memory");
    const struct arm *arm = &sampler->arms[index];
    const bool is_long = arm->asked->probe_period_us, may_give_up = sampler->request->may_give_up && role != AGAIN;
    for (uint32_t input = WARM_INPUT; sampler->first_waiting < sampler->end_of_waiting;) {
        if (!wait_for_quiet(sampler) && may_give_up && !is_long)
            return false;
        report_running((int)arm->asked->build);
        const uint64_t began = wall_ns();
        /* A warm-up also displaces whatever the scheme has kept of its last key or input. */
        if (!is_long || *sampler->first_waiting == 0 || role == AGAIN ||
            arm_repeats(arm, input, *sampler->first_waiting))
            arm_warm_up(arm, work);
        else
            arm_forget_previous();
        do {
            struct sample *sample = sampler->next;
            input = *sampler->first_waiting++;
            *sample = (struct sample){.start_ns = began, .arm = (uint32_t)index, .input = input, .role = role};
            arm_stage(arm, work, input);
            take_sample(sampler, arm, work);
            arm_check(arm, work, input);
            if (!passed_probes(sampler, sample))
                queue_retake(sampler, arm, sample);
        } while (sampler->first_waiting < sampler->end_of_waiting &&
                 !arm_repeats(arm, input, *sampler->first_waiting) &&
                 (is_quiet(sampler, sampler->latest) || !(has_patience(sampler) || may_give_up)));
    }
    return true;
}

/* A stretch of samples, over which the time lost to other processes is counted, and at whose ends
 * the kind of core is checked. */
struct stretch {
    struct sample *first;
    uint64_t cpu_ns, wall_ns;
};

/* Gives the samples since the last check the higher of its reading and a new one. */
static void check_core(struct sampler *sampler)
{
    const uint8_t last = sampler->multiply_sixteenths;
    const uint8_t now = sampler->multiply_sixteenths = probing_multiply_sixteenths(sampler->overhead);
    for (; sampler->unchecked < sampler->next; sampler->unchecked++)
        sampler->unchecked->multiply_sixteenths = last > now ? last : now;
}

static struct stretch open_stretch(struct sampler *sampler)
{
    check_core(sampler);
    const uint64_t cpu = cpu_ns();
    return (struct stretch){sampler->next, cpu, wall_ns()};
}

static void close_stretch(const struct sampler *sampler, const struct stretch *stretch)
{
    const uint64_t wall = wall_ns() - stretch->wall_ns, cpu = cpu_ns() - stretch->cpu_ns;
    for (struct sample *sample = stretch->first; wall > cpu && sample < sampler->next; sample++)
        sample->lost_permille = (uint16_t)((wall - cpu) * 1000 / wall);
}

/* Reading the CPU time is a system call. On some processors one slows the calls and returns after
 * it by a third, so they are rare, and a warm-up follows each. */
static void renew_stretch(struct sampler *sampler, struct stretch *stretch)
{
    if (wall_ns() - stretch->wall_ns > STRETCH_NS) {
        close_stretch(sampler, stretch);
        *stretch = open_stretch(sampler);
    }
}

/* False if it gave up. */
static bool take_rounds(struct sampler *sampler, struct stretch *stretch)
{
    const struct request *request = sampler->request;
    size_t *order = alloca(sampler->arm_count * sizeof *order);
    uint64_t state = random_derive(sampler->arms[sampler->first_arm].seed, ORDER_STREAM);
    bool going = true;
    for (uint64_t round = 0; going && round < request->rounds; round++) {
        /* Where the stack and the data lie in their pages changes the cost, so each round moves both. */
        size_t stack_shift = random_next(&state) % (PAGE / LINE) * LINE + LINE;
        size_t work_shift = random_next(&state) % (PAGE / LINE) * LINE;
        random_order(&state, order, sampler->arm_count);
        for (size_t i = 0; going && i < sampler->arm_count; i++) {
            const size_t arm = sampler->first_arm + order[i];
            /* An input has the same round in every arm, however many samples each takes. */
            for (uint64_t input = round; input < request->arms[arm].samples; input += request->rounds)
                *sampler->end_of_waiting++ = (uint32_t)input;
            going = visit(sampler, arm, request->varies ? PLAIN : CHECKED, sampler->work + work_shift, stack_shift);
            renew_stretch(sampler, stretch);
        }
    }
    sampler->first_waiting = sampler->end_of_waiting;
    return going;
}

/* Its length in latency probes, or 0 unless it is a sample of this arm that may count. */
static double counting_length(const struct sampler *sampler, const struct sample *sample, size_t arm)
{
    const bool counts = sample->arm == arm && (sample->inside.latency || passed_probes(sampler, sample));
    return counts ? (double)sample->ticks / (sample->inside.latency ? sample->inside : sample->before).latency : 0;
}

/* Only the same input again can tell a slow input from an interrupt. */
static void take_slow_inputs_again(struct sampler *sampler, const struct sample *first, struct stretch *stretch)
{
    const struct sample *end = sampler->next;
    for (size_t arm = sampler->first_arm; arm < sampler->first_arm + sampler->arm_count; arm++) {
        size_t count = 0;
        for (const struct sample *sample = first; sample < end; sample++)
            count += (sampler->lengths[count] = counting_length(sampler, sample, arm)) > 0;
        if (count < 2)
            continue;
        const double usual = lower_quantile(sampler->lengths, count, 0.25);
        const struct arm_request *asked = sampler->arms[arm].asked;
        const double slow = asked->probe_period_us ? SLOW_IF_LONG : asked->correct_interrupts ? SLOW_IF_WATCHED : SLOW;
        const struct sample *sample = first;
        for (int take = 0; take < TAKES_AGAIN; take++) {
            for (; sample < sampler->next; sample++)
                if (counting_length(sampler, sample, arm) > slow * usual)
                    *sampler->end_of_waiting++ = sample->input;
            visit(sampler, arm, AGAIN, sampler->work, LINE);
        }
        renew_stretch(sampler, stretch);
    }
}

static size_t most_timed(const struct request *request)
{
    return (1 + TAKES_AGAIN) * (samples_count(request) + request->retakes);
}

static bool sample_arms(struct sampler *sampler)
{
    const struct request *request = sampler->request;
    sampler->arms = arms_create(request);
    sampler->arm_count = request->arm_count;
    sampler->spares_used = allocate(request->arm_count * sizeof *sampler->spares_used);
    sampler->first_waiting = sampler->end_of_waiting = allocate(most_timed(request) * sizeof(uint32_t));
    sampler->lengths = allocate((most_timed(request) + 1) * sizeof *sampler->lengths);
    sampler->work = allocate(arms_work_bytes(sampler->arms, request->arm_count) + PAGE);
    for (const uint64_t began = wall_ns(); wall_ns() - began < LEAD_IN_NS;)
        exercise(sampler);
    sampler->latest_ns = wall_ns();
    probe(sampler);
    if (wait_for_quiet(sampler))
        sampler->overhead = clock_overhead(sampler->clock, NULL); /* again, now that the core is quiet */
    struct stretch stretch = open_stretch(sampler);
    const struct sample *first_sample = sampler->next;
    bool complete = true;
    sampler->arm_count /= request->turns;
    for (; complete && sampler->first_arm < request->arm_count; sampler->first_arm += sampler->arm_count) {
        const struct sample *first = sampler->next;
        complete = take_rounds(sampler, &stretch);
        if (!request->varies && !sampler->arms->scheme->turns) /* no peer repeats an input */
            take_slow_inputs_again(sampler, first, &stretch);
    }
    close_stretch(sampler, &stretch);
    check_core(sampler);
    /* Last, as it needs no quiet. It is of no use without samples. */
    for (uint32_t arm = 0; sampler->next > first_sample && arm < request->arm_count; arm++)
        if (request->arms[arm].census && !sampler->arms[arm].inner)
            sampler->next = census_take(&sampler->arms[arm], arm, sampler->clock, sampler->counter, sampler->next);
    check_core(sampler);
    return complete;
}

/* Probes alone, which show what a quiet core looks like. */
static void take_idle_samples(struct sampler *sampler)
{
    for (uint64_t count = sampler->request->idle_samples; count; count--) {
        if (count == sampler->request->idle_samples)
            check_core(sampler);
        struct sample *sample = sampler->next++;
        *sample = (struct sample){.start_ns = wall_ns(), .arm = NO_ARM, .before = probe(sampler)};
        sample->after = probe(sampler);
        if (count % IDLE_SAMPLES_PER_CHECK == 1)
            check_core(sampler);
    }
}

void task_paired(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    size_t most = most_timed(request) + request->idle_samples;
    for (size_t arm = 0; arm < request->arm_count; arm++)
        most += request->arms[arm].census * request->arms[arm].samples;
    struct sample *samples = allocate(most * sizeof *samples);
    probing_set_up(clock, counter, request->probe_loops, request->probe_discards);
    struct sampler sampler = {
        .request = request,
        .clock = clock,
        .counter = counter,
        .next = samples,
        .unchecked = samples,
        .overhead = clock_overhead(clock, NULL),
        .counter_overhead = counter ? clock_overhead(counter, clock) : 0,
        .patience_ns = request->patience_ms * 1000000,
        .retakes_left = request->retakes,
    };
    sampler.latest_ns = wall_ns();

    /* Loading the builds and making keys is wasted on a core that is not quiet now. */
    const bool promising = !request->look_ms || await_quiet(&sampler, QUIET_IN_A_ROW_TO_START,
                                                            wall_ns() + request->look_ms * 1000000);
    const bool complete = promising && (!request->arm_count || sample_arms(&sampler));
    take_idle_samples(&sampler);
    samples_write(samples, (size_t)(sampler.next - samples));
    report("complete %d", complete);
    report("overhead %.2f", sampler.overhead);
    report("waited_ns %llu", (unsigned long long)sampler.waited_ns);
    report("watched_ns %llu", (unsigned long long)sampler.watched_ns);
    report("quiet_ns %llu", (unsigned long long)sampler.quiet_ns);
    if (counter)
        report("counter_overhead %.2f", clock_overhead(counter, clock));
}
