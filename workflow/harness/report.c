#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int report_fd = STDERR_FILENO;
static volatile int32_t *running;

static void write_line(const char *prefix, const char *format, va_list arguments)
{
    if (dprintf(report_fd, "%s", prefix) < 0 || vdprintf(report_fd, format, arguments) < 0 ||
        dprintf(report_fd, "\n") < 0) {
        perror("cannot write the report");
        report_running(NO_BUILD);
        _exit(1);
    }
}

#define WRITE_LINE(prefix, format)             \
    do {                                       \
        va_list arguments;                     \
        va_start(arguments, format);           \
        write_line(prefix, format, arguments); \
        va_end(arguments);                     \
    } while (0)

void report_open(void)
{
    const int32_t none = NO_BUILD;
    int fd = open("report", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    int marker = open("running", O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (fd < 0 || marker < 0 || write(marker, &none, sizeof none) != sizeof none)
        report_error("cannot write in the scratch folder: %s", strerror(errno));
    report_fd = fd;
    void *mapped = mmap(NULL, sizeof none, PROT_READ | PROT_WRITE, MAP_SHARED, marker, 0);
    if (mapped == MAP_FAILED)
        report_error("cannot map a file in the scratch folder: %s", strerror(errno));
    running = mapped;
}

void report(const char *format, ...) { WRITE_LINE("", format); }

void report_running(int build)
{
    if (running)
        *running = build;
}

/* _exit, so that no exit handler of a scheme's can change the outcome. */
static _Noreturn void finish(int status)
{
    fflush(NULL);
    _exit(status);
}

void report_done(void)
{
    report("done");
    finish(0);
}

void report_wrong(const char *format, ...)
{
    WRITE_LINE("wrong ", format);
    finish(1);
}

void report_unsupported(const char *format, ...)
{
    WRITE_LINE("unsupported ", format);
    finish(1);
}

void report_error(const char *format, ...)
{
    report_running(NO_BUILD);
    WRITE_LINE("error ", format);
    finish(1);
}

void *allocate(size_t bytes)
{
    void *memory = mmap(NULL, bytes + READ_AHEAD_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        report_error("cannot allocate %zu bytes", bytes);
    return memory;
}
