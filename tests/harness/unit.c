/* Unit tests of the harness. It prints each check that fails, and exits with their number. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "clock.h"
#include "drbg.h"
#include "pmu.h"
#include "random.h"
#include "report.h"
#include "request.h"

static int failures;

#define CHECK(condition) (void)((condition) || (printf("line %d: %s\n", __LINE__, #condition), failures++))

static uint64_t zero(void) { return 0; }
static uint64_t stalled(void) { return 42; }
static uint64_t backwards(void) { return UINT64_MAX - wall_ns(); }
static uint64_t coarse(void) { return wall_ns() / 40 * 100; }

static const char *fault_of(uint64_t (*read)(void))
{
    const char *fault = clock_fault(&(struct clock){"fake", read, read});
    return fault ? fault : "";
}

static void test_clocks(void)
{
    CHECK(!strcmp(fault_of(zero), "reads zero"));
    CHECK(!strcmp(fault_of(stalled), "stalls"));
    CHECK(!strcmp(fault_of(backwards), "runs backwards"));
    CHECK(!strcmp(fault_of(wall_ns), ""));
    CHECK(clock_open("sundial") == NULL);
    CHECK(clock_step(&(struct clock){"coarse", coarse, coarse}) == 100);
#ifdef __x86_64__
    /* The kernel really makes RDTSC trap, as some sandboxes do. */
    const struct clock *tsc = clock_open("tsc");
    CHECK(clock_fault(tsc) == NULL);
    CHECK(prctl(PR_SET_TSC, PR_TSC_SIGSEGV) == 0);
    const char *fault = clock_fault(tsc);
    prctl(PR_SET_TSC, PR_TSC_ENABLE);
    CHECK(fault && strstr(fault, "traps"));
#endif
}

static void test_drbg(void)
{
    /* The start of the first seed in every NIST known-answer file. */
    static const uint8_t expected[] = {0x06, 0x15, 0x50, 0x23, 0x4d, 0x15, 0x8c, 0x5e};
    uint8_t bytes[DRBG_SEED_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)i;
    drbg_reseed(bytes);
    drbg_fill(bytes, sizeof bytes);
    CHECK(!memcmp(bytes, expected, sizeof expected));
}

static void test_random(void)
{
    uint8_t a[13], b[13];
    random_reseed(7);
    random_fill(a, sizeof a);
    random_reseed(7);
    random_fill(b, sizeof b);
    CHECK(!memcmp(a, b, sizeof a));
    random_fill(b, sizeof b);
    CHECK(memcmp(a, b, sizeof a));
    CHECK(random_derive(1, 2) != random_derive(2, 1));

    int seen[3][3] = {{0}};
    uint64_t state = 1;
    for (int trial = 0; trial < 9000; trial++) {
        size_t order[3];
        random_order(&state, order, 3);
        for (int place = 0; place < 3; place++)
            seen[place][order[place]]++;
    }
    for (int i = 0; i < 9; i++)
        CHECK(seen[i / 3][i % 3] > 2800 && seen[i / 3][i % 3] < 3200);
}

static void test_request(void)
{
    static struct request r;
#define PARSE(text) request_parse(&r, text, sizeof text - 1)
    CHECK(PARSE("task paired\nseed 18446744073709551615\nbuild a.so 0 1\narm 0 ntt 32 21 5 0\n") == 0);
    CHECK(r.seed == UINT64_MAX && r.arm_count == 1 && r.arms[0].batch == 32 && r.arms[0].samples == 21);
    CHECK(PARSE("seed 18446744073709551616\n") == 1);
    CHECK(PARSE("seed -1\n") == 1);
    CHECK(PARSE("seed 1") == 1);
    CHECK(PARSE("seed 1\nrounds 0\n") == 2);
    CHECK(PARSE("seed 1 2\n") == 1);
    CHECK(PARSE("arm 0 ntt 1 1 0 0\n") == 1);
    CHECK(PARSE("build a.so 0 1\narm 1 ntt 1 1 0 0\n") == 2);
    CHECK(PARSE("build a.so 1 1\n") != 0);
}

static void test_whole_pages_leave_room_to_read_ahead(void)
{
    enum { BYTES = 4096, BLOCKS = 32 };
    const volatile uint8_t *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = memset(allocate(BYTES), 1, BYTES);
    for (int i = 0; i < BLOCKS; i++)
        CHECK(blocks[i][BYTES + READ_AHEAD_BYTES - 1] == 0);
}

static void add_pmu_file(const char *devices, const char *pmu, const char *name, const char *text)
{
    char path[200];
    snprintf(path, sizeof path, "%s/%s", devices, pmu);
    mkdir(path, 0700);
    snprintf(path, sizeof path, "%s/%s/%s", devices, pmu, name);
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void test_each_kind_of_core_gets_its_own_pmu(void)
{
    char devices[] = "devices-XXXXXX";
    CHECK(mkdtemp(devices));
    add_pmu_file(devices, "software", "type", "1\n");
    add_pmu_file(devices, "cpu_core", "type", "4\n");
    add_pmu_file(devices, "cpu_core", "cpus", "0-7,12,14-15\n");
    CHECK(pmu_of_cpu(devices, 3) == 0);
    add_pmu_file(devices, "cpu_atom", "type", "10\n");
    add_pmu_file(devices, "cpu_atom", "cpus", "8-11,13\n");
    const uint32_t expected[] = {4, 4, 4, 4, 4, 4, 4, 4, 10, 10, 10, 10, 4, 10, 4, 4, 0};
    for (int cpu = 0; cpu <= 16; cpu++)
        CHECK(pmu_of_cpu(devices, cpu) == expected[cpu]);
    CHECK(pmu_of_cpu("no-such-folder", 0) == 0);
}

int main(void)
{
    test_each_kind_of_core_gets_its_own_pmu();
    test_whole_pages_leave_room_to_read_ahead();
    test_clocks();
    test_drbg();
    test_random();
    test_request();
    return failures;
}
