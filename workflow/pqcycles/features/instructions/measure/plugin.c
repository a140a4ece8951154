/* A qemu-user plugin that follows the calls which harness/count.c announces, from their first
 * instruction to their return. It reads `functions`, the offsets at which the build's functions
 * start, and writes `counts`:
 *
 *   input N                               instructions of one call
 *   site OFFSET N BYTES [TARGET:N]...     an instruction, and where it jumped; r is a return
 *   node PARENT OFFSET CALLS N            a function in one calling context, and its own share
 *   arm N                                 ends an arm; the process has executed N so far
 *   error TEXT
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Packages of QEMU seldom have its header, so this declares the little that is needed. */
struct emulator {
    const char *target;
    int oldest_api, api;
};
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_insn_exec_cb(void *instruction, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*)(uint64_t, unsigned, int64_t, uint64_t, uint64_t,
                                          uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t));
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
size_t qemu_plugin_insn_size(const void *instruction);
uint64_t qemu_plugin_insn_vaddr(const void *instruction);
/* Before API 3 it takes one argument, and returns the bytes. */
const void *qemu_plugin_insn_data(const void *instruction, void *copy, size_t bytes);

int qemu_plugin_version = API;

enum { LONGEST = 16, BUCKETS = 1 << 18, DEEPEST = 1 << 16, RETURNED = 0 };
static const uint64_t ANNOUNCEMENT = 0x7071636f756e74;

struct jump {
    uint64_t target, count;
    struct jump *next;
};
struct site {
    uint64_t address, count;
    uint8_t size, bytes[LONGEST];
    bool calls, starts_function;
    struct jump *jumps;
    struct site *next;
};
struct node {
    uint64_t function, calls, count;
    struct node *child, *sibling;
};
struct frame {
    struct node *node;
    uint64_t return_address;
    bool tail; /* entered by a jump, so it returns with the frame below */
};

static bool (*is_call)(const uint8_t *bytes, size_t size);
static FILE *counts;
static struct site *sites[BUCKETS], *last;
static struct node root;
static struct frame frames[DEEPEST] = {{.node = &root}}, *top = frames;
static uint64_t awaited, base, executed, counted;
static bool in_call;
static int api;

static _Noreturn void fail(const char *why)
{
    fprintf(counts, "error %s\n", why);
    fflush(counts);
    _Exit(1);
}

static void *zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fail("the counter ran out of memory");
    return memory;
}

static bool x86_64_call(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (at + 2 < size && ((bytes[at] & 0xf0) == 0x40 || memchr("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf2", bytes[at], 9)))
        at++;
    return bytes[at] == 0xe8 || (bytes[at] == 0xff && (bytes[at + 1] >> 3 & 7) == 2);
}

static uint32_t word_of(const uint8_t *bytes, size_t size)
{
    uint32_t word = 0;
    while (size--)
        word = word << 8 | bytes[size];
    return word;
}

static bool aarch64_call(const uint8_t *bytes, size_t size)
{
    const uint32_t word = word_of(bytes, size);
    return (word & 0xfc000000) == 0x94000000 /* BL */ || (word & 0xfefff000) == 0xd63f0000 /* BLR, BLRA* */;
}

static bool riscv64_call(const uint8_t *bytes, size_t size)
{
    const uint32_t word = word_of(bytes, size), opcode = word & 0x7f, rd = word >> 7 & 31;
    if (size == 2)
        return (word & 0xf07f) == 0x9002 && rd; /* C.JALR */
    /* JAL or JALR, to ra or t0. The PLT's jump links t1, and is no call. */
    return (opcode == 0x6f || opcode == 0x67) && (rd == 1 || rd == 5);
}

static struct site *site_at(uint64_t address)
{
    struct site **place = &sites[address % BUCKETS];
    while (*place && (*place)->address != address)
        place = &(*place)->next;
    if (!*place)
        (*place = zeroed(sizeof **place))->address = address;
    return *place;
}

static void enter(uint64_t function, uint64_t return_address, bool tail)
{
    struct node **place = &top->node->child;
    while (*place && (*place)->function != function)
        place = &(*place)->sibling;
    if (!*place)
        (*place = zeroed(sizeof **place))->function = function;
    (*place)->calls++;
    if (top + 1 == frames + DEEPEST)
        fail("its calls nest too deeply to be followed");
    *++top = (struct frame){*place, return_address, tail};
}

/* A jump back to a function that has yet to return is a loop, and no call. */
static void enter_by_jump(uint64_t function)
{
    struct frame *frame = top;
    while (frame->tail && frame->node->function != function)
        frame--;
    if (frame->node->function == function)
        top = frame;
    else
        enter(function, top->return_address, true);
}

static void note_jump(struct site *from, uint64_t target)
{
    struct jump **place = &from->jumps;
    while (*place && (*place)->target != target)
        place = &(*place)->next;
    if (!*place)
        (*place = zeroed(sizeof **place))->target = target;
    (*place)->count++;
}

static void follow(struct site *from, const struct site *to)
{
    const uint64_t next = from->address + from->size;
    if (from->calls) {
        enter(to->address, next, false);
    } else if (to->address == top->return_address) {
        note_jump(from, RETURNED);
        while ((top--)->tail)
            continue;
    } else {
        if (to->address != next)
            note_jump(from, to->address);
        if (to->starts_function)
            enter_by_jump(to->address);
    }
}

static void execute(unsigned thread, void *data)
{
    struct site *site = data, *before = last;
    if (thread)
        fail("it starts a thread, and only one can be followed");
    executed++;
    last = site;
    /* QEMU starts a string instruction again for each repetition. A processor retires it once. */
    if (site == before || !(in_call || site->address == awaited))
        return;
    if (!in_call && !before->calls)
        fail("the operation was not entered by a call");
    follow(before, site);
    in_call = top != frames;
    if (in_call) {
        site->count++;
        top->node->count++;
        counted++;
    } else {
        fprintf(counts, "input %" PRIu64 "\n", counted);
        awaited = counted = 0;
    }
}

static void translate(uint64_t id, void *block)
{
    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        void *instruction = qemu_plugin_tb_get_insn(block, i);
        struct site *site = site_at(qemu_plugin_insn_vaddr(instruction));
        const size_t size = qemu_plugin_insn_size(instruction);
        /* One that crosses into another page may first be shown in part. */
        if (size > site->size && size <= LONGEST) {
            const void *bytes = qemu_plugin_insn_data(instruction, site->bytes, size);
            if (api < 3)
                memcpy(site->bytes, bytes, size);
            site->size = (uint8_t)size;
            site->calls = is_call(site->bytes, size);
        }
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, execute, 0, site);
    }
}

static void write_site(struct site *site)
{
    fprintf(counts, "site %" PRId64 " %" PRIu64 " ", (int64_t)(site->address - base), site->count);
    for (size_t i = 0; i < site->size; i++)
        fprintf(counts, "%02x", site->bytes[i]);
    for (struct jump *jump = site->jumps, *next; jump; jump = next) {
        if (jump->target == RETURNED)
            fprintf(counts, " r:%" PRIu64, jump->count);
        else
            fprintf(counts, " %" PRId64 ":%" PRIu64, (int64_t)(jump->target - base), jump->count);
        next = jump->next;
        free(jump);
    }
    fputc('\n', counts);
    site->jumps = NULL;
    site->count = 0;
}

/* Nodes are numbered from 0 in the order in which they are written. */
static void write_nodes(struct node *node, long parent, long *written)
{
    for (struct node *next; node; node = next) {
        fprintf(counts, "node %ld %" PRId64 " %" PRIu64 " %" PRIu64 "\n", parent,
                (int64_t)(node->function - base), node->calls, node->count);
        write_nodes(node->child, (*written)++, written);
        next = node->sibling;
        free(node);
    }
}

static void end_arm(void)
{
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        for (struct site *site = sites[bucket]; site; site = site->next)
            if (site->count)
                write_site(site);
    write_nodes(root.child, -1, &(long){0});
    root.child = NULL;
    fprintf(counts, "arm %" PRIu64 "\n", executed);
    if (fflush(counts) != 0)
        _Exit(1);
}

static void read_functions(void)
{
    FILE *file = fopen("functions", "r");
    if (!file)
        fail("there is no file `functions`");
    for (uint64_t offset; fscanf(file, "%" SCNu64, &offset) == 1;)
        site_at(base + offset)->starts_function = true;
    fclose(file);
}

static void hear(uint64_t id, unsigned thread, int64_t number, uint64_t word, uint64_t function, uint64_t build,
                 uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7, uint64_t a8)
{
    (void)id, (void)thread, (void)number, (void)a4, (void)a5, (void)a6, (void)a7, (void)a8;
    if (word != ANNOUNCEMENT)
        return;
    if (awaited)
        fail("its calls and returns do not pair up");
    if (!base) {
        base = build;
        read_functions();
    }
    awaited = function;
    if (!function)
        end_arm();
}

int qemu_plugin_install(uint64_t id, const struct emulator *emulator, int argc, char **argv)
{
    (void)argc, (void)argv;
    static const struct {
        const char *target;
        bool (*is_call)(const uint8_t *, size_t);
    } targets[] = {{"x86_64", x86_64_call}, {"aarch64", aarch64_call}, {"riscv64", riscv64_call}};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strcmp(emulator->target, targets[i].target) == 0)
            is_call = targets[i].is_call;
    api = emulator->api;
    counts = fopen("counts", "w");
    if (!is_call || !counts)
        return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    qemu_plugin_register_vcpu_syscall_cb(id, hear);
    return 0;
}
