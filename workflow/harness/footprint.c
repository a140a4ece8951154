/* Measures the peak stack and heap of one build's keygen, seal and open, over
 * `rounds` exchanges. Each call runs on a painted stack; its depth is that of the
 * lowest byte that changed. */
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "exchange.h"
#include "heap.h"
#include "load.h"
#include "random.h"
#include "report.h"
#include "tasks.h"

enum { STACK_BYTES = 256 << 20, FIRST_PAINTED = 256 << 10, LEAST_PAGE = 4096, PAINT = 0xc7 };
enum { REPEATED_BELOW_NS = 1000000000 };

static uint8_t *stack;
static size_t painted = FIRST_PAINTED;

/* makecontext cannot pass pointers. */
static struct exchange *exchange;
static enum step step;

static void call_step(void) { step_runners[step](exchange); }

static void call_on_painted_stack(void)
{
    static ucontext_t caller, callee;
    memset(stack + STACK_BYTES - painted, PAINT, painted);
    if (getcontext(&callee) != 0)
        report_error("cannot switch stacks");
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, call_step, 0);
    heap_restart();
    if (swapcontext(&caller, &callee) != 0)
        report_error("cannot switch stacks");
    exchange_require_valid(exchange, step);
}

/* Painting all of the stack would be slow, so the kernel says how much of it is in use. */
static size_t touched_bytes(void)
{
    static unsigned char resident[STACK_BYTES / LEAST_PAGE];
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t untouched = 0;
    if (mincore(stack, STACK_BYTES, resident) == 0)
        while (untouched < STACK_BYTES / page && !(resident[untouched] & 1))
            untouched++;
    return STACK_BYTES - untouched * page;
}

static size_t depth(void)
{
    size_t bytes = painted;
    while (bytes && stack[STACK_BYTES - bytes] == PAINT)
        bytes--;
    return bytes;
}

static void measure_step(bool first)
{
    const uint64_t started = wall_ns();
    call_on_painted_stack();
    /* A first call also sets up libraries. A slow one is not worth repeating for that. */
    if (first && wall_ns() - started < REPEATED_BELOW_NS)
        call_on_painted_stack();
    for (size_t touched; (touched = touched_bytes()) > painted;) {
        painted = touched;
        call_on_painted_stack();
    }
    report("peak %s %zu %zu", step_name(exchange->scheme, step), depth(), heap_peak());
}

static uint8_t *new_stack(void)
{
    /* Below it lies as much again that cannot be touched, so that an overflow crashes. */
    uint8_t *guard = mmap(NULL, 2 * (size_t)STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + STACK_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) != 0)
        report_error("cannot map a stack");
    madvise(guard + STACK_BYTES, STACK_BYTES, MADV_NOHUGEPAGE);
    return guard + STACK_BYTES;
}

void task_footprint(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    if (request->build_count != 1)
        report_error("a footprint is of one build");
    stack = new_stack();
    report_running(0);
    exchange = exchange_new(load_build(request->builds[0].file), request->message_bytes);
    heap_watch();
    for (uint64_t round = 0; round < request->rounds; round++) {
        exchange->seeds[KEYGEN] = random_derive(request->seed, 2 * round);
        exchange_choose(exchange, random_derive(request->seed, 2 * round + 1));
        for (step = KEYGEN; step < STEPS; step++)
            measure_step(round == 0);
        report("sealed %zu", exchange->data.sealed_bytes);
    }
}
