/* How a harness process answers: lines of `key value...` in the file `report`.
 * Standard output is left to the scheme, which may print anything. */
#ifndef PQC_REPORT_H
#define PQC_REPORT_H

#include <stddef.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

void report_open(void);
void report(const char *format, ...) PRINTF_LIKE;

/* Names the build whose code runs next, in a file that outlives a crash. */
void report_running(int build);
enum { NO_BUILD = -1 };

/* Each of these ends the process. */
_Noreturn void report_done(void);
_Noreturn void report_wrong(const char *format, ...) PRINTF_LIKE; /* the build's fault */
_Noreturn void report_unsupported(const char *format, ...) PRINTF_LIKE; /* what the build lacks */
_Noreturn void report_error(const char *format, ...) PRINTF_LIKE; /* ours, or the machine's */

/* Pipelined vector code, as ML-DSA's NEON ntt, loads past the end of its input. */
enum { READ_AHEAD_BYTES = 64 };

/* Zeroed, aligned to a page, with room to read ahead, and never freed: a process lasts one request. */
void *allocate(size_t bytes);

#endif
