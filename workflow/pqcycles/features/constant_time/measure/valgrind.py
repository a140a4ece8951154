"""Starts Valgrind's tools, and tells a machine on which they cannot start from a faulty build."""

from pqcycles.features.constant_time.measure.driver import STACK_BYTES, Driver
from pqcycles.util.errors import Failure
from pqcycles.util.programs import output_tail

_VALGRIND = (
    'VALGRIND_LIB="$PWD/valgrind/libexec/valgrind" program/without_statx '
    "valgrind/bin/valgrind --command-line-only=yes --quiet --vgdb=no --read-inline-info=no "
    "--run-libc-freeres=no --run-cxx-freeres=no "
    f"--main-stacksize={STACK_BYTES} --max-stackframe={STACK_BYTES // 2} "
    "--vex-guest-max-insns=20 "  # longer blocks of vector code exhaust its translator's memory
    "--vex-guest-chase=no"  # or it merges two branches, and blames the wrong one
)
MEMCHECK = (
    f"{_VALGRIND} --xml=yes --xml-file=memcheck.%p --error-limit=no --leak-check=no "
    "--show-leak-kinds=none --num-callers=5"
)
CALLGRIND = (
    f"{_VALGRIND} --tool=callgrind --callgrind-out-file=callgrind.%p --dump-instr=yes "
    "--dump-line=no --compress-pos=no --compress-strings=no"
)
OR_DO_WITHOUT = "or remove `constant_time` from the study. The timings so far are kept."


def require_startable(driver: Driver) -> None:
    """Runs the driver in each way that the check does, but without a build."""
    ways = {"its breakpoints": "", "Valgrind's memcheck": MEMCHECK, "callgrind": CALLGRIND}
    for name, under in ways.items():
        if not (result := driver.start("probe", under)).returncode:
            continue
        cause = output_tail(result).removeprefix("error ").rstrip(".")
        fix = "Remove that obstacle, use another machine"
        if "must-be-redirected" in result.stderr:
            cause = "the C library has no debugging symbols"
            fix = (
                "Install them (libc6-dbg on Debian and Ubuntu, glibc-debuginfo on Fedora and "
                "SUSE), use a compiler other than `host`"
            )
        raise Failure(
            f"the check for timing leaks cannot start {name}: {cause}. {fix}, {OR_DO_WITHOUT}"
        )
