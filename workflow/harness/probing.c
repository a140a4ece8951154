#include "probing.h"

#include <signal.h>
#include <sys/time.h>

#include "probe.h"
#include "report.h"

static const struct clock *clock_, *counter_;
static uint64_t loops_, discards_;
volatile bool probing_paused;

static volatile struct {
    uint64_t count, ticks, counted;
    double speed, share; /* sums of 1 / latency, and of latency / throughput */
} timed;

static uint32_t time_probe(void (*probe)(uint64_t), uint64_t discards)
{
    probe(loops_ * discards + loops_ / 16 + 1); /* brings the core back to the probe's own code */
    uint64_t start = clock_->read();
    probe(loops_);
    uint64_t ticks = clock_->read() - start;
    clock_require_progress(clock_, ticks);
    return ticks > UINT32_MAX ? UINT32_MAX : (uint32_t)ticks;
}

struct probes probing_take(void)
{
    struct probes probes;
    probes.latency = time_probe(probe_latency, 0);
    probes.throughput = time_probe(probe_throughput, discards_);
    return probes;
}

/* So that an interrupt in one probe does not speak for the whole period. */
static double better_of_two(void (*probe)(uint64_t), uint64_t discards)
{
    const uint32_t first = time_probe(probe, discards), second = time_probe(probe, 0);
    return first < second ? first : second;
}

uint8_t probing_multiply_sixteenths(double overhead)
{
    /* Multiplications on both sides, so that a change of frequency cannot make them look slow. */
    const double before = better_of_two(probe_latency, 0), add = better_of_two(probe_unit_chain, 0);
    const double after = better_of_two(probe_latency, 0);
    const double sixteenths = 16 * ((before < after ? before : after) - overhead) / (add - overhead) + 0.5;
    return sixteenths >= UINT8_MAX ? UINT8_MAX : sixteenths >= 1 ? (uint8_t)sixteenths : 1;
}

static void on_timer(int signal)
{
    (void)signal;
    if (probing_paused)
        return;
    uint64_t counted = counter_ ? counter_->read() : 0, start = clock_->read();
    const double latency = better_of_two(probe_latency, 0);
    const double throughput = better_of_two(probe_throughput, discards_ ? discards_ - 1 : 0);
    timed.count++;
    timed.speed += 1 / latency;
    timed.share += latency / throughput;
    timed.ticks += clock_->read() - start;
    timed.counted += counter_ ? counter_->read() - counted : 0;
}

void probing_set_up(const struct clock *clock, const struct clock *counter, uint64_t loops, uint64_t discards)
{
    clock_ = clock;
    counter_ = counter;
    loops_ = loops;
    discards_ = discards;
    /* A stack of its own, as hand-written assembly may keep data below the stack pointer. */
    stack_t stack = {.ss_sp = allocate(1 << 17), .ss_size = 1 << 17};
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART | SA_ONSTACK};
    if (sigaltstack(&stack, NULL) != 0 || sigaction(SIGALRM, &action, NULL) != 0)
        report_error("cannot set up the probe timer");
}

static void set_timer(uint64_t period_us)
{
    struct timeval period = {0, (suseconds_t)period_us};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

void probing_start_timer(uint64_t period_us)
{
    timed.count = timed.ticks = timed.counted = 0;
    timed.speed = timed.share = 0;
    set_timer(period_us);
}

void probing_stop_timer(void) { set_timer(0); }

enum { CELLS = 8, STIRRING_CALLS = 64 };
static volatile uint32_t cells[2 * CELLS];

__attribute__((noinline)) static void stir_cell(unsigned index) { cells[index] += cells[index + CELLS] * 3329; }

/* Some 400 cycles of calls, loads and stores, so that the core does not adapt to clock reads. */
static void stir(void)
{
    for (unsigned call = 0; call < STIRRING_CALLS; call++)
        stir_cell(call % CELLS);
}

uint32_t probing_interrupt_share(uint64_t ticks, uint64_t ns)
{
    /* Past a few periods of any timer, a part speaks for the whole. */
    enum { WHOLE_UP_TO_NS = 8000000, LEAST_GAP_NS = 1000, PART = 8, MOST_REPEATS = 1000 };
    const double ticks_per_ns = (double)ticks / (double)(ns + 1);
    const uint64_t watched_ns = ns < WHOLE_UP_TO_NS ? ns : ns / PART > WHOLE_UP_TO_NS ? ns / PART : WHOLE_UP_TO_NS;
    const uint64_t length = (uint64_t)(ticks_per_ns * (double)watched_ns) + 1;
    const uint64_t least_gap = (uint64_t)(ticks_per_ns * LEAST_GAP_NS);
    const uint64_t probes_before = timed.ticks, start = clock_->read();
    uint64_t previous = start, gaps = 0, repeats = 0;
    while (previous - start < length) {
        stir();
        const uint64_t now = clock_->read();
        gaps += now - previous > least_gap ? now - previous : 0;
        if (now == previous && ++repeats % MOST_REPEATS == 0)
            clock_require(clock_);
        repeats *= now == previous;
        previous = now;
    }
    const uint64_t probes = timed.ticks - probes_before;
    return gaps > probes ? (uint32_t)(1e6 * (double)(gaps - probes) / (double)(previous - start - probes)) : 0;
}

void probing_collect(struct sample *sample)
{
    if (timed.count == 0 || timed.ticks >= sample->ticks)
        return;
    double latency = (double)timed.count / timed.speed;
    sample->inside.latency = (uint32_t)(latency + 0.5);
    sample->inside.throughput = (uint32_t)(latency * (double)timed.count / timed.share + 0.5);
    sample->ticks -= timed.ticks;
    sample->counted -= timed.counted < sample->counted ? timed.counted : 0;
}
