"""Says what was not counted, and how to fix that."""

from collections import defaultdict
from collections.abc import Sequence

from pqcycles.features.instructions.tables.builds import Build
from pqcycles.wording.notices import Level, Notice
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)


def count_notices(builds: Sequence[Build]) -> list[Notice]:
    affected: dict[tuple[Level, str, str], list[tuple[str, str]]] = defaultdict(list)
    for build in builds:
        counted, name = build.counted, (build.names["scheme"], build.names["variant"])
        if counted.lacks_counter:
            affected["warning", "no_counter", counted.problem].append(name)
        elif counted.problem:
            affected["note", "no_count", counted.problem].append(name)
        if counted.remarks_problem:
            affected["note", "no_remarks", counted.remarks_problem].append(name)
        if any(one.functions["undecoded"].any() for one in build.operations.values()):
            affected["note", "no_vector_share", ""].append(name)
    return [
        Notice(level, "instructions", getattr(_WORDS, macro), builds=names, why=why)
        for (level, macro, why), names in affected.items()
    ]
