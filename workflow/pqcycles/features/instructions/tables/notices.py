"""Says what was not counted, and how to mend it."""

from collections import defaultdict
from collections.abc import Sequence

from pqcycles.analysis.context import Notice
from pqcycles.features.instructions.tables.builds import Build

_MOST_NAMED = 3


def count_notices(builds: Sequence[Build]) -> list[Notice]:
    affected: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for build in builds:
        counted, name = build.counted, "{scheme} {variant}".format_map(build.names)
        if counted.lacks_counter:
            fix = "Then move the folders raw/*.instructions.* out of the run, and run it again."
            affected[
                "warning", "No count of instructions", f"{counted.problem.rstrip('.')}. {fix}"
            ].append(name)
        elif counted.problem:
            affected["note", "No count of instructions", f"{counted.problem}."].append(name)
        if counted.remarks_problem:
            affected["note", "No compiler's remarks", f"{counted.remarks_problem}."].append(name)
        if any(row["undecoded"] for one in build.operations.values() for row in one.functions):
            why = "it executes an instruction that Capstone cannot decode."
            affected["note", "No vector share", why].append(name)
    return [
        (level, "instructions", f"{what} for {_some(names)}: {why}")
        for (level, what, why), names in affected.items()
    ]


def _some(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    others = len(unique) - _MOST_NAMED
    return ", ".join(unique[:_MOST_NAMED]) + f" and {others} more" * (others > 0)
