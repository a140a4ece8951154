"""What a reader of threads.csv must be told."""

from collections.abc import Iterable, Iterator, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import Notice
from pqcycles.analysis.summary_rows import grouped
from pqcycles.features.threads.tables.loads import Loaded
from pqcycles.features.threads.tables.rows import MOST_LOST

SMT = "smt"  # the topic of the notice that says why SMT was not compared
_TOPIC = "threads"
_FLATTERING = 0.9
_MOST_NAMED = 6


def thread_notices(builds: Sequence[Loaded], rows: Sequence[Row]) -> Iterator[Notice]:
    yield from _faults(builds)
    timed = [row for row in rows if row["status"] == "ok"]
    if once := _schemes(row for row in timed if row["rounds"] == 1):
        text = f"On threads, there was time for one round of {once}, which gives no interval."
        yield "warning", _TOPIC, f"{text} Raise `budget`."
    if noisy := _schemes(row for row in timed if row["quality"] == "noisy" and row["rounds"] > 1):
        text = (
            f"Threads of {noisy} lost over {MOST_LOST:.0%} of a CPU's time, to other work or by "
            "waiting for each other. Those rows of threads.csv are marked noisy."
        )
        yield "warning", _TOPIC, text
    if short := _schemes(row for row in timed if row["cut_short"]):
        text = f"On threads, the budget cut short the counts of {short}. threads.csv has them."
        yield "note", _TOPIC, text
    if brief := _schemes(
        row
        for row in timed
        if row["placement"] == "oversubscribed"
        and row["mean_slowdown"] < _FLATTERING * row["sustained_slowdown"]
    ):
        text = (
            f"With more threads than CPUs, the least mean of {brief} misses part of the wait for "
            "a CPU. `sustained_slowdown` in threads.csv is what a call costs on average."
        )
        yield "note", _TOPIC, text
    if mixed := [row["threads"] for row in timed if row["small_cores"] and row["threads"] > 1]:
        text = f"From {min(mixed)} threads on, some run on small cores, which are slower alone too."
        yield "note", _TOPIC, text
    for machine, own in grouped(builds, lambda build: build.names["machine"]).items():
        if not any(found.smt for build in own for found in build.found):
            yield "note", SMT, _without_smt(machine, own[0])


def _schemes(rows: Iterable[Row]) -> str:
    names = list(dict.fromkeys(row["scheme"] for row in rows))
    return ", ".join(names[:_MOST_NAMED]) + " and others" * (len(names) > _MOST_NAMED)


def _faults(builds: Sequence[Loaded]) -> Iterator[Notice]:
    def fault(build: Loaded) -> tuple[str, str, str]:
        return build.names["scheme"], build.outcome.status, build.outcome.reason

    for (scheme, status, reason), own in grouped(builds, fault).items():
        name = f"{scheme} ({', '.join(dict.fromkeys(build.names['variant'] for build in own))})"
        if status == "thread-unsafe":
            text = f"{name} is thread-unsafe: {reason}. Measure it with `workers: processes`."
            yield "warning", _TOPIC, text
        elif status == "failed":
            text = f"{name} failed under load, even with a process to each worker: {reason}."
            yield "warning", _TOPIC, f"{text} Distrust its other figures too."
        elif reason:
            yield "note", _TOPIC, f"{name} ran in processes, and is not safe in threads: {reason}."


def _without_smt(machine: str, build: Loaded) -> str:
    found = build.found[0]
    if found.cpus > found.cores:
        why = f"The job on {machine} had no second core like its first, to compare siblings with"
    elif found.siblings_withheld:
        why = f"The job on {machine} was given only one hardware thread of each core"
    else:
        why = f"The machine {machine} shows no sibling threads"
    hidden = " It is virtual, so its CPUs may share cores unseen." * build.virtual
    return f"{why}, so this run says nothing about SMT.{hidden}"
