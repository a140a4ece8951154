#include "load.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "random.h"
#include "report.h"

static void set_up_turns(const struct pqc_turns *turns, const char *file)
{
    struct pqc_host *host = allocate(sizeof *host + MAX_NAME);
    *host = (struct pqc_host){dirname(strcpy((char *)(host + 1), file)), report, report_wrong, report_unsupported};
    /* Or a library's buffers would lie at the same offsets in their pages in every process. */
    void *volatile padding = malloc(wall_ns() % 4096);
    (void)padding;
    turns->set_up(host);
}

const struct pqc_scheme *load_build(const char *file)
{
    /* A file's pages keep their place in the caches from one process to the next,
     * which would bias every replicate alike. A copy in memory gets new pages. It
     * stays open, since the loader tells objects apart by their paths. */
    int original = open(file, O_RDONLY);
    int copy = (int)syscall(SYS_memfd_create, "build", 0);
    ssize_t copied = original < 0 || copy < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(copy, original, NULL, 1 << 30);
    if (copied < 0)
        report_error("cannot copy %s into memory: %s", file, strerror(errno));
    close(original);

    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const struct pqc_scheme *scheme = object ? dlsym(object, "pqc_scheme") : NULL;
    if (!scheme)
        report_wrong("it cannot be loaded: %s", dlerror());
    random_reseed(0); /* so that `init` draws the same bytes in every copy */
    scheme->use_random(random_fill);
    if (scheme->turns)
        set_up_turns(scheme->turns, file);
    return scheme;
}

const struct pqc_scheme *load_only_build(const struct request *request)
{
    if (request->build_count != 1)
        report_error("the task %s takes one build", request->task);
    report_running(0);
    return load_build(request->builds[0].file);
}
