"""The pass `counters`: hardware events of each operation, in user space."""

import time
from collections.abc import Iterator, Sequence
from itertools import product

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.measure.perf_events import countable, event_settings, refusal
from pqcycles.features.hardware.stored import WINDOWS, stored_reasons
from pqcycles.model.runfolder.records import Ending
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.pass_processes import FinishedProcess, run_untimed
from pqcycles.runner.passes import PassContext, PassResult

_ROUNDS = 12  # processes for each operation and group of events


def count_events(context: PassContext) -> PassResult:
    names = context.settings["events"]
    assert isinstance(names, list)
    groups, refused = countable(context.harness, context.machine, list(map(str, names)))
    session = context.session(shares_process=True)
    deadline = time.monotonic() + context.plan.run.study.budget
    rows: list[Row] = []
    ended_by: Ending = "counts" if groups else "nothing to time"
    for done, operation, group in product(range(_ROUNDS), context.operations, groups):
        if done and time.monotonic() > deadline:
            ended_by = "budget"
            break
        if finished := run_untimed(session, operation, event_settings(group)):
            if number := int(finished.answer.number("refused")):
                refused |= dict.fromkeys(group, refusal(context.machine, number))
            rows += _rows(finished, group)
    return PassResult(
        files={WINDOWS: encode_samples(pd.DataFrame(rows))} if rows else {},
        found=stored_reasons(refused),
        ended_by=ended_by,
        affinity=session.take_affinity(),
    )


def _rows(finished: FinishedProcess, group: Sequence[str]) -> Iterator[Row]:
    for line in finished.answer.all("window"):
        arm, calls, enabled, running, *counts = map(int, line.split())
        window = finished.label(arm) | {
            "calls": calls,
            "enabled_ns": enabled,
            "running_ns": running,
        }
        for event, count in zip(group, counts, strict=True):
            yield window | {"event": event, "count": count}
