"""Says what was not counted, and how to fix that."""

from collections import defaultdict
from collections.abc import Sequence

from pqcycles.analysis.context import Notice
from pqcycles.features.instructions.tables.builds import Build
from pqcycles.util.numbers import listed

_NO_COUNT = "No instruction count"
_AGAIN = "Then move the folders raw/*.instructions.* out of the run, and run it again."


def count_notices(builds: Sequence[Build]) -> list[Notice]:
    affected: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for build in builds:
        counted, name = build.counted, "{scheme} {variant}".format_map(build.names)
        if counted.lacks_counter:
            affected["warning", _NO_COUNT, f"{counted.problem.rstrip('.')}. {_AGAIN}"].append(name)
        elif counted.problem:
            affected["note", _NO_COUNT, f"{counted.problem}."].append(name)
        if counted.remarks_problem:
            affected["note", "No compiler remarks", f"{counted.remarks_problem}."].append(name)
        if any(one.functions["undecoded"].any() for one in build.operations.values()):
            why = "it executes an instruction that Capstone cannot decode."
            affected["note", "No vector share", why].append(name)
    return [
        (level, "instructions", f"{what} for {listed(names, most=4)}: {why}")
        for (level, what, why), names in affected.items()
    ]
