"""What a reader must be told before trusting the tables. Each says what to do about it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import pandas as pd

from pqcycles.analysis.advice import (
    listed_arms,
    noise_notices,
    probe_notices,
    quiet_shares,
    worst_first,
)
from pqcycles.analysis.conditions import condition_notices
from pqcycles.analysis.slow_code import slow_scheme_notices, unused_vector_notices
from pqcycles.model.manifest import ON_EXCHANGES
from pqcycles.model.runfolder.records import BuildRecord, JobRecord, RunRecord
from pqcycles.model.runfolder.selection import Selection
from pqcycles.model.variant import CONTROL
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Level, Notice
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__, listed_arms=listed_arms)


def all_notices(
    run: RunRecord,
    builds: Mapping[str, BuildRecord],
    selection: Selection,
    machines: Mapping[str, list[JobRecord]],
    tables: Mapping[str, pd.DataFrame],
    others: Sequence[Notice],
    sample_shares: Mapping[str, float],
) -> list[Notice]:
    found = [
        *_noise(run, machines, tables["summary"], sample_shares),
        *_controls(tables["speedups"]),
        *_builds(run, builds, tables["builds"]),
        *unused_vector_notices(
            (job.scheme, gate) for jobs in machines.values() for job in jobs for gate in job.builds
        ),
        *slow_scheme_notices(tables),
        *_machines(run, machines),
        *condition_notices(machines),
        *_cut_short(run, tables["summary"]),
        *others,
        *_set_aside(selection),
    ]
    return sorted(found, key=lambda notice: notice.level != "warning")


def _noise(
    run: RunRecord,
    machines: Mapping[str, list[JobRecord]],
    summary: pd.DataFrame,
    sample_shares: Mapping[str, float],
) -> Iterator[Notice]:
    if summary.empty:
        yield Notice("warning", "empty", _WORDS.empty)
    for machine, jobs in machines.items():
        rows = summary[summary["machine"] == machine]
        yield from noise_notices(run, machine, rows, quiet_shares(jobs, sample_shares))
        yield from probe_notices(machine, jobs)


def _controls(speedups: pd.DataFrame) -> Iterator[Notice]:
    differing = speedups[
        (speedups["variant"] == CONTROL) & speedups["verdict"].isin(["faster", "slower"])
    ]
    for machine, rows in differing.groupby("machine", sort=False):
        gaps = (rows["speedup"] - 1).abs()
        facts = {"machine": machine, "gap": gaps.max(), "arms": worst_first(rows, gaps)}
        yield Notice("warning", "control", _WORDS.control, **facts)


def _builds(
    run: RunRecord, records: Mapping[str, BuildRecord], builds: pd.DataFrame
) -> Iterator[Notice]:
    for compiler in {record.compiler for record in records.values() if record.compiler.fallback}:
        wanted = run.study.compilers[0]
        yield Notice("warning", "fallback", _WORDS.fallback, compiler=compiler, wanted=wanted)
    passed = builds[builds["status"] == "ok"]
    # A study may name variants that only some of its schemes have. builds.csv lists the gaps.
    is_gap = (builds["implementation"] == "") & builds["scheme"].isin(passed["scheme"])
    failed = builds.drop(passed.index)[
        lambda rows: ~(is_gap[rows.index] & rows["variant"].isin(passed["variant"]))
    ]
    for (status, reason), rows in failed.groupby(["status", "reason"], sort=False):
        level: Level = "note" if status == "unsupported" else "warning"
        yield Notice(level, "build", _WORDS.build, rows=rows, status=status, reason=reason)
    for scheme in run.schemes:
        # No study expects of a scheme what only another kind can have.
        foreign = {
            name
            for own in run.schemes
            for name in own.operations
            if own.kind != scheme.kind and (name in ON_EXCHANGES or own.kind == "function")
        }
        lacks = [name for name in scheme.lacks if name not in foreign]
        if lacks and scheme.operations:
            yield Notice("note", "operation", _WORDS.lacking, scheme=scheme.name, operations=lacks)


def _machines(run: RunRecord, machines: Mapping[str, list[JobRecord]]) -> Iterator[Notice]:
    for machine, (job, *_) in machines.items():
        if machine != job.node:
            both = {"first": machines[job.node][0], "later": job}
            yield Notice("warning", "machine", _WORDS.changed_machine, machine=machine, **both)
        if job.calibration.unit != "cycles":
            level: Level = "warning" if run.protocol.counts_cycles else "note"
            yield Notice(level, "unit", _WORDS.unit, machine=machine, calibration=job.calibration)
    jobs = [job for alike in machines.values() for job in alike]
    done = {
        (place, job.scheme, name, job.number)
        for job in jobs
        for name in job.operations
        for place in (job.target, job.node)
    }
    compiled = {entry.scheme for entry in run.builds if not entry.lacking}
    wanted = product(
        {job.target for job in jobs} or {""}, run.schemes, range(1, run.study.jobs + 1)
    )
    missing = {
        scheme.name
        for target, scheme, number in wanted
        if any((target, scheme.name, name, number) not in done for name in scheme.operations)
    }
    if short := [name for name in run.study.schemes if name in compiled and name in missing]:
        yield Notice("warning", "unfinished", _WORDS.unfinished, schemes=short)


def _cut_short(run: RunRecord, summary: pd.DataFrame) -> Iterator[Notice]:
    short = summary[summary["cut_short"].astype(bool)]
    if run.protocol.counts and not short.empty:
        yield Notice("warning", "budget", _WORDS.cut_short, protocol=run.protocol.name, rows=short)


def _set_aside(selection: Selection) -> Iterator[Notice]:
    for reason, own in grouped(selection.set_aside, lambda item: item[1]).items():
        schemes = [job.scheme for job, _ in own]
        yield Notice("note", "set aside", _WORDS.set_aside, schemes=schemes, reason=reason)
