/* Reports the static data of one build that changes while it runs, as `changed
 * ADDRESS BYTES` in the addresses of its file. A first exchange may set things up.
 * A timer also looks during calls, since a buffer may be wiped before they return. */
#include <link.h>
#include <signal.h>
#include <sys/time.h>

#include "exchange.h"
#include "load.h"
#include "random.h"
#include "report.h"
#include "tasks.h"

enum { MAX_SEGMENTS = 8, LOOK_EVERY_US = 50, LOOK_COST_SHARE = 4, SIGNAL_STACK_BYTES = 1 << 16 };

/* Sanitisers keep zones of their own between a build's variables. */
#define READS_EVERYTHING __attribute__((no_sanitize_address))

static struct segment {
    const volatile uint8_t *memory;
    uint8_t *before, *changed;
    size_t address, bytes;
} segments[MAX_SEGMENTS];
static size_t segment_count;
static volatile sig_atomic_t watching;

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &object->dlpi_phdr[i];
        if (header->p_type == PT_LOAD && address - object->dlpi_addr - header->p_vaddr < header->p_memsz)
            return true;
    }
    return false;
}

READS_EVERYTHING static int remember_segments(struct dl_phdr_info *object, size_t size, void *scheme)
{
    (void)size;
    if (!holds(object, (uintptr_t)scheme))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &object->dlpi_phdr[i];
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
            continue;
        if (segment_count == MAX_SEGMENTS)
            report_error("the build has more than %d writable segments", MAX_SEGMENTS);
        struct segment *segment = &segments[segment_count++];
        *segment = (struct segment){(const uint8_t *)(object->dlpi_addr + header->p_vaddr),
                                    allocate(header->p_memsz), allocate(header->p_memsz), header->p_vaddr,
                                    header->p_memsz};
        for (size_t at = 0; at < segment->bytes; at++)
            segment->before[at] = segment->memory[at];
    }
    return 1;
}

READS_EVERYTHING static void look(void)
{
    for (const struct segment *segment = segments; segment < segments + segment_count; segment++)
        for (size_t at = 0; at < segment->bytes; at++)
            if (segment->memory[at] != segment->before[at])
                segment->changed[at] = 1;
}

static void look_in(uint64_t microseconds)
{
    const struct timeval wait = {(time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = wait}, NULL);
}

/* Set anew each time, so that however much there is to look at, the scheme gets to run. */
static void on_timer(int signal)
{
    (void)signal;
    const uint64_t began = cpu_ns();
    look();
    if (watching)
        look_in(LOOK_EVERY_US + (cpu_ns() - began) / 1000 * LOOK_COST_SHARE);
}

static void start_watching(void)
{
    const stack_t stack = {.ss_sp = allocate(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};
    const struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART | SA_ONSTACK};
    if (sigaltstack(&stack, NULL) != 0 || sigaction(SIGALRM, &action, NULL) != 0)
        report_error("cannot set up a timer");
    watching = 1;
    look_in(LOOK_EVERY_US);
}

static void run_exchange(struct exchange *x, uint64_t seed)
{
    x->seeds[KEYGEN] = seed;
    exchange_choose(x, seed);
    for (enum step step = KEYGEN; step < STEPS; step++) {
        step_runners[step](x);
        exchange_require_valid(x, step);
        look();
    }
}

static void report_changes(const struct segment *segment)
{
    for (size_t at = 0; at < segment->bytes; at++) {
        const size_t first = at;
        while (at < segment->bytes && segment->changed[at])
            at++;
        if (at > first)
            report("changed %zu %zu", segment->address + first, at - first);
    }
}

void task_statics(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)clock;
    (void)counter;
    const struct pqc_scheme *scheme = load_only_build(request);
    struct exchange *x = exchange_new(scheme, request->message_bytes);
    run_exchange(x, request->seed);
    if (!dl_iterate_phdr(remember_segments, (void *)scheme))
        report_error("cannot find the build's static data");
    start_watching();
    for (uint64_t round = 0; round < request->rounds; round++)
        run_exchange(x, random_derive(request->seed, round));
    watching = 0;
    look_in(0);
    for (size_t i = 0; i < segment_count; i++)
        report_changes(&segments[i]);
}
