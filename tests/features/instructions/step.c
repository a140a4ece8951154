/* A second counter, which shares nothing with the plugin: it single-steps `./harness run` on the
 * real x86-64 processor. For each announced call it prints the instructions from offset argv[1]
 * up to argv[2] of the build. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t child;
static struct user_regs_struct now;

static void resume(enum __ptrace_request how)
{
    int status;
    if (ptrace(how, child, 0, 0) != 0 || waitpid(child, &status, 0) != child)
        exit(1);
    if (!WIFSTOPPED(status))
        exit(status != 0);
    ptrace(PTRACE_GETREGS, child, 0, &now);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const unsigned long long first = strtoull(argv[1], NULL, 10), end = strtoull(argv[2], NULL, 10);
    if ((child = fork()) == 0) {
        ptrace(PTRACE_TRACEME, 0, 0, 0);
        return execl("./harness", "./harness", "run", NULL);
    }
    waitpid(child, NULL, 0);
    for (;;) {
        resume(PTRACE_SYSCALL);
        if (now.orig_rax != SYS_getppid || !now.rsi)
            continue;
        const unsigned long long function = now.rsi, base = now.rdx;
        while (now.rip != function)
            resume(PTRACE_SINGLESTEP);
        unsigned long long count = 0;
        for (unsigned long long stack = now.rsp, last = 0; now.rsp <= stack; resume(PTRACE_SINGLESTEP)) {
            count += now.rip != last && now.rip - base >= first && now.rip - base < end;
            last = now.rip;
        }
        printf("%llu\n", count);
    }
}
