"""What a reader of threads.csv must be told."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqcycles.features.threads.tables.loads import Loaded
from pqcycles.features.threads.tables.rows import MOST_LOST, WIDEST
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__, MOST_LOST=MOST_LOST, WIDEST=WIDEST)
_TOPIC = "threads"
_UNDERSTATED = 0.9  # of the sustained slowdown


def thread_notices(builds: Sequence[Loaded], threads: pd.DataFrame) -> Iterator[Notice]:
    yield from _failures(builds)
    timed = threads[threads["status"] == "ok"]
    schemes = timed["scheme"]
    if once := list(schemes[timed["rounds"] == 1]):
        yield Notice("warning", _TOPIC, _WORDS.one_round, schemes=once)
    if noisy := list(schemes[(timed["quality"] == "noisy") & (timed["rounds"] > 1)]):
        yield Notice("warning", _TOPIC, _WORDS.noisy, schemes=noisy)
    if short := list(schemes[timed["cut_short"].astype(bool)]):
        yield Notice("note", _TOPIC, _WORDS.cut_short, schemes=short)
    understated = timed["mean_slowdown"] < _UNDERSTATED * timed["sustained_slowdown"]
    if brief := list(schemes[understated & (timed["placement"] == "oversubscribed")]):
        yield Notice("note", _TOPIC, _WORDS.understated, schemes=brief)
    if mixed := list(timed["threads"][(timed["small_cores"] > 0) & (timed["threads"] > 1)]):
        yield Notice("note", _TOPIC, _WORDS.small_cores, threads=min(mixed))
    for own in grouped(builds, lambda build: build.names["machine"]).values():
        if not any(found.smt for build in own for found in build.found):
            yield Notice("note", "smt", _WORDS.without_smt, build=own[0])


def _failures(builds: Sequence[Loaded]) -> Iterator[Notice]:
    def failure(build: Loaded) -> tuple[str, str, str]:
        return build.names["scheme"], build.outcome.status, build.outcome.reason

    for (_, status, reason), own in grouped(builds, failure).items():
        if status == "thread-unsafe":
            yield Notice("warning", _TOPIC, _WORDS.unsafe, builds=own, reason=reason)
        elif status == "failed":
            yield Notice("warning", _TOPIC, _WORDS.failed, builds=own, reason=reason)
        elif reason:
            yield Notice("note", _TOPIC, _WORDS.only_in_processes, builds=own, reason=reason)
