/* Runs one build on several workers at once: threads, or with `forked` processes.
 * Each is pinned to its CPU, has its own keys, buffers and coins, and takes the
 * arms in order. A sample is a batch of calls, by the wall clock. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "exchange.h"
#include "load.h"
#include "random.h"
#include "report.h"
#include "sample.h"
#include "tasks.h"

enum { APART = 128 }; /* two cache lines, which some processors fetch together */

/* From the start until a worker stopped, filler included. */
struct shift {
    uint64_t began_ns, finished_ns, stopped_ns, cpu_ns, calls;
    int cpu;
    bool checked;
};

struct crew {
    const struct request *request;
    const struct pqc_scheme *scheme;
    uint64_t (*read)(void);
    enum step steps[STEPS]; /* of the arms */
    struct sample *samples;
    pthread_barrier_t meeting;
    pthread_mutex_t report; /* so that two workers' last words do not mix */
    _Alignas(APART) atomic_size_t arrived, finished;
    _Alignas(APART) struct shift shifts[MAX_WORKERS];
};

struct worker {
    struct crew *crew;
    uint64_t coins, calls;
    struct exchange *fresh; /* where keygen writes, so that the pool stays whole */
    struct exchange **pool;
    size_t pool_entries, next[STEPS];
};

static void *allocate_shared(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        report_error("cannot allocate %zu bytes", bytes);
    return memory;
}

static void require_valid(struct crew *crew, const struct exchange *x, enum step step)
{
    pthread_mutex_lock(&crew->report);
    exchange_require_valid(x, step);
    pthread_mutex_unlock(&crew->report);
}

/* Each call has new coins and a new message. With fixed ones, a scheme that samples by
 * rejection would cost each worker something else, and that would pass for a slowdown. */
static void call(struct worker *worker, struct exchange *x, enum step step)
{
    const uint64_t coins = x->seeds[step] = random_next(&worker->coins);
    if (step == SEAL && x->scheme->kind != PQC_KEM)
        memcpy(x->data.message, &coins, x->data.message_bytes < sizeof coins ? x->data.message_bytes : sizeof coins);
    step_runners[step](x);
    worker->calls++;
    if (x->failed || (step == OPEN && !exchange_opened_right(x)))
        require_valid(worker->crew, x, step);
}

static void finish_exchange(struct worker *worker, struct exchange *x, enum step from)
{
    for (enum step step = from; step < STEPS; step++)
        call(worker, x, step);
    require_valid(worker->crew, x, OPEN);
}

static struct exchange *new_exchange(struct worker *worker)
{
    struct exchange *x = exchange_new(worker->crew->scheme, worker->crew->request->message_bytes);
    exchange_choose(x, random_next(&worker->coins));
    return x;
}

/* The calls of each step take the pool in turn, so that code gains nothing by keeping its last key or result. */
static void call_next(struct worker *worker, enum step step)
{
    struct exchange *x = worker->fresh;
    if (step != KEYGEN) {
        size_t *next = &worker->next[step];
        x = worker->pool[*next];
        *next = *next + 1 == worker->pool_entries ? 0 : *next + 1;
    }
    call(worker, x, step);
}

static bool takes(const struct crew *crew, enum step step)
{
    for (size_t arm = 0; arm < crew->request->arm_count; arm++)
        if (crew->steps[arm] == step)
            return true;
    return false;
}

static void pin(struct crew *crew, size_t cpu)
{
    cpu_set_t set[(MAX_CPU_NUMBER + 1) / CPU_SETSIZE];
    CPU_ZERO_S(sizeof set, set);
    CPU_SET_S(cpu, sizeof set, set);
    if (sched_setaffinity(0, sizeof set, set) != 0) {
        const int error = errno;
        pthread_mutex_lock(&crew->report);
        report_error("cannot run a worker on CPU %zu: %s", cpu, strerror(error));
    }
}

/* After pinning, so that its memory lies near its CPU. */
static void equip(struct worker *worker)
{
    const struct crew *crew = worker->crew;
    worker->fresh = new_exchange(worker);
    worker->pool_entries = takes(crew, SEAL) || takes(crew, OPEN) ? crew->request->pool_entries : 0;
    worker->pool = allocate(worker->pool_entries * sizeof *worker->pool);
    for (size_t i = 0; i < worker->pool_entries; i++)
        finish_exchange(worker, worker->pool[i] = new_exchange(worker), KEYGEN);
}

/* A barrier's sleepers wake one by one, so they meet again without sleeping. */
static void start_together(struct crew *crew)
{
    pthread_barrier_wait(&crew->meeting);
    atomic_fetch_add(&crew->arrived, 1);
    while (atomic_load(&crew->arrived) < crew->request->worker_count)
        sched_yield();
}

static void measure(struct worker *worker, struct sample *sample)
{
    const struct crew *crew = worker->crew;
    for (size_t arm = 0; arm < crew->request->arm_count; arm++) {
        const struct arm_request *asked = &crew->request->arms[arm];
        const enum step step = crew->steps[arm];
        for (uint64_t i = 0; i < asked->warm_ups; i++)
            call_next(worker, step);
        for (uint64_t batch = 0; batch < asked->samples; batch++, sample++) {
            sample->arm = (uint32_t)arm;
            sample->start_ns = wall_ns();
            const uint64_t start = crew->read();
            for (uint64_t i = 0; i < asked->batch; i++)
                call_next(worker, step);
            sample->ticks = crew->read() - start;
        }
    }
}

/* The same arms again, untimed, so that no worker is timed on an emptying machine. */
static void fill(struct worker *worker)
{
    struct crew *crew = worker->crew;
    const struct request *request = crew->request;
    for (size_t arm = 0;; arm = (arm + 1) % request->arm_count)
        for (uint64_t i = 0; i < request->arms[arm].samples * request->arms[arm].batch; i++) {
            if (atomic_load(&crew->finished) == request->worker_count)
                return;
            call_next(worker, crew->steps[arm]);
        }
}

/* Uses the last keys and ciphertexts that were made under load. */
static void check(struct worker *worker)
{
    if (takes(worker->crew, KEYGEN))
        finish_exchange(worker, worker->fresh, SEAL);
    for (size_t i = 0; i < worker->pool_entries; i++)
        finish_exchange(worker, worker->pool[i], takes(worker->crew, SEAL) ? OPEN : STEPS);
}

static void work(struct crew *crew, size_t number)
{
    const struct request *request = crew->request;
    const size_t count = samples_count(request);
    struct worker worker = {.crew = crew, .coins = random_derive(request->seed, number)};
    pin(crew, request->worker_cpus[number]);
    struct sample *samples = allocate(count * sizeof *samples);
    equip(&worker);
    worker.calls = 0;

    start_together(crew);
    struct shift shift = {.began_ns = wall_ns(), .cpu_ns = cpu_ns()};
    measure(&worker, samples);
    shift.finished_ns = wall_ns();
    atomic_fetch_add(&crew->finished, 1);
    if (request->filler)
        fill(&worker);
    shift.cpu_ns = cpu_ns() - shift.cpu_ns;
    shift.stopped_ns = wall_ns();
    shift.calls = worker.calls;
    shift.cpu = sched_getcpu();
    pthread_barrier_wait(&crew->meeting);

    check(&worker);
    shift.checked = true;
    crew->shifts[number] = shift;
    for (size_t i = 0; i < count; i++) {
        samples[i].input = (uint32_t)number;
        crew->samples[number * count + i] = samples[i];
    }
}

struct thread {
    pthread_t id;
    struct crew *crew;
    size_t number;
};

static void *work_in_thread(void *argument)
{
    const struct thread *thread = argument;
    work(thread->crew, thread->number);
    return NULL;
}

static _Noreturn void cannot_start(struct crew *crew, size_t number, int error)
{
    pthread_mutex_lock(&crew->report);
    report_error("cannot start worker %zu of %zu: %s. Lower `threads`, or raise `ulimit -u` and `ulimit -v`.",
                 number + 1, crew->request->worker_count, strerror(error));
}

static void run_threads(struct crew *crew)
{
    const size_t count = crew->request->worker_count;
    struct thread *threads = allocate(count * sizeof *threads);
    for (size_t i = 0; i < count; i++) {
        threads[i] = (struct thread){.crew = crew, .number = i};
        const int error = pthread_create(&threads[i].id, NULL, work_in_thread, &threads[i]);
        if (error)
            cannot_start(crew, i, error);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i].id, NULL);
}

/* A worker's bad end becomes this process's, as a thread's would, and takes the others with it. */
static void run_processes(struct crew *crew)
{
    const size_t count = crew->request->worker_count;
    const pid_t parent = getpid();
    pid_t *children = allocate(count * sizeof *children);
    for (size_t i = 0; i < count; i++) {
        if ((children[i] = fork()) < 0)
            cannot_start(crew, i, errno);
        if (children[i] == 0) {
            if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent)
                work(crew, i);
            _exit(0);
        }
    }
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;)
        for (size_t i = 0; i < count; i++)
            if (children[i] == ended && !crew->shifts[i].checked) {
                if (WIFSIGNALED(status))
                    raise(WTERMSIG(status));
                _exit(WEXITSTATUS(status));
            }
}

static enum step find_step(const struct pqc_scheme *scheme, const char *name)
{
    for (enum step step = KEYGEN; step < STEPS; step++)
        if (strcmp(name, step_name(scheme, step)) == 0)
            return step;
    report_error("workers cannot run %s", name);
}

static struct crew *new_crew(const struct request *request, const struct clock *clock)
{
    struct crew *crew = allocate_shared(sizeof *crew);
    crew->request = request;
    crew->read = clock->read;
    crew->samples = allocate_shared(request->worker_count * samples_count(request) * sizeof *crew->samples);
    crew->scheme = load_build(request->builds[0].file);
    for (size_t arm = 0; arm < request->arm_count; arm++)
        crew->steps[arm] = find_step(crew->scheme, request->arms[arm].operation);

    pthread_barrierattr_t barrier;
    pthread_mutexattr_t mutex;
    if (pthread_barrierattr_init(&barrier) || pthread_barrierattr_setpshared(&barrier, PTHREAD_PROCESS_SHARED) ||
        pthread_barrier_init(&crew->meeting, &barrier, (unsigned)request->worker_count) ||
        pthread_mutexattr_init(&mutex) || pthread_mutexattr_setpshared(&mutex, PTHREAD_PROCESS_SHARED) ||
        pthread_mutex_init(&crew->report, &mutex))
        report_error("cannot make a barrier");
    return crew;
}

void task_threads(const struct request *request, const struct clock *clock, const struct clock *counter)
{
    (void)counter;
    if (request->build_count != 1 || !request->worker_count || !request->arm_count || request->arm_count > STEPS)
        report_error("workers run one to three operations of one build");
    report_running(0);
    struct crew *crew = new_crew(request, clock);
    /* Whatever a scheme sets up on its first call is set up alone, as a server would see to. */
    struct worker first = {.crew = crew, .coins = request->seed};
    finish_exchange(&first, new_exchange(&first), KEYGEN);

    (request->forked ? run_processes : run_threads)(crew);
    for (size_t i = 0; i < request->worker_count; i++) {
        const struct shift *shift = &crew->shifts[i];
        if (!shift->checked)
            report_wrong("it ended a worker's thread");
        report("worker %d %llu %llu %llu %llu %llu", shift->cpu, (unsigned long long)shift->began_ns,
               (unsigned long long)shift->finished_ns, (unsigned long long)shift->stopped_ns,
               (unsigned long long)shift->cpu_ns, (unsigned long long)shift->calls);
    }
    samples_write(crew->samples, request->worker_count * samples_count(request));
}
