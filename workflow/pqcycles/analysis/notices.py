"""What a reader must be told before trusting the tables. Each says what to do about it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import pandas as pd

from pqcycles.analysis.advice import arm_names, noise_notices, probe_notices, quiet_shares
from pqcycles.analysis.conditions import condition_notices
from pqcycles.analysis.context import Notice
from pqcycles.model.manifest import ON_EXCHANGES
from pqcycles.model.runfolder.records import BuildRecord, JobRecord, RunRecord
from pqcycles.model.runfolder.selection import Selection
from pqcycles.model.variant import CONTROL
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed, plural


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
        *_machines(run, machines),
        *condition_notices(machines),
        *_cut_short(run, tables["summary"]),
        *others,
        *_set_aside(selection),
    ]
    return sorted(found, key=lambda notice: notice[0] != "warning")


def _noise(
    run: RunRecord,
    machines: Mapping[str, list[JobRecord]],
    summary: pd.DataFrame,
    sample_shares: Mapping[str, float],
) -> Iterator[Notice]:
    if summary.empty:
        yield "warning", "empty", "Nothing was timed. tables/builds.csv has each build's reason."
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
        yield (
            "warning",
            "control",
            f"The machine {machine} was too noisy: two copies of one build clearly differ by up to "
            f"{gaps.max():.1%} ({arm_names(rows, gaps)}). Do not trust "
            "smaller differences. Use the paired protocol on a machine that is not shared.",
        )


def _builds(
    run: RunRecord, records: Mapping[str, BuildRecord], builds: pd.DataFrame
) -> Iterator[Notice]:
    for compiler in {record.compiler for record in records.values() if record.compiler.fallback}:
        yield (
            "warning",
            "fallback",
            f"No image was available ({compiler.fallback}), so the host compiler was used: "
            f"{compiler.version}. To require the image, set `compilers: [{run.study.compilers[0]}]`.",
        )
    passed = builds[builds["status"] == "ok"]
    # A study may name variants that only some of its schemes have. builds.csv lists the gaps.
    is_gap = (builds["implementation"] == "") & builds["scheme"].isin(passed["scheme"])
    failed = builds.drop(passed.index)[
        lambda rows: ~(is_gap[rows.index] & rows["variant"].isin(passed["variant"]))
    ]
    for (status, reason), rows in failed.groupby(["status", "reason"], sort=False):
        names = listed((f"{row.scheme} {row.variant}" for row in rows.itertuples()), most=3)
        level = "note" if status == "unsupported" else "warning"
        yield level, "build", f"{names}: {status}, {reason}."
    for scheme in run.schemes:
        others = {name for own in run.schemes if own.kind != scheme.kind for name in own.operations}
        lacks = [name for name in scheme.lacks if name not in others & ON_EXCHANGES]
        if lacks and scheme.operations:
            text = f"{scheme.name}: unsupported, it has no {', '.join(lacks)}."
            yield "note", "operation", text


def _machines(run: RunRecord, machines: Mapping[str, list[JobRecord]]) -> Iterator[Notice]:
    for machine, (job, *_) in machines.items():
        if machine != job.node:
            first = machines[job.node][0]
            yield (
                "warning",
                "machine",
                f"The processor or unit of {job.node} changed between jobs, from {first.cpu_model} in "
                f"{first.calibration.unit} to {job.cpu_model} in {job.calibration.unit}. The later "
                f"jobs are shown separately, as {machine}.",
            )
        if job.calibration.unit != "cycles":
            yield (
                "warning" if run.method.protocol == "paired" else "note",
                "unit",
                f"On {machine} the unit is {job.calibration.unit}, not core cycles: {job.calibration.why}.",
            )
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
        yield (
            "warning",
            "unfinished",
            f"Not every job has finished for {listed(short, most=3)}. Run the study again to continue.",
        )


def _cut_short(run: RunRecord, summary: pd.DataFrame) -> Iterator[Notice]:
    short = summary[summary["cut_short"].astype(bool)]
    if run.method.protocol != "paired" and not short.empty:
        text = f"The budget cut {run.method.protocol} short for {len(short)} measurements ({arm_names(short)})."
        yield "warning", "budget", f"{text} Raise `budget` for the published counts."


def _set_aside(selection: Selection) -> Iterator[Notice]:
    for reason, own in grouped(selection.set_aside, lambda item: item[1]).items():
        schemes = listed((job.scheme for job, _ in own), most=3)
        text = f"{plural(len(own), 'earlier job')} of {schemes} set aside, since {reason}."
        yield "note", "set aside", f"{text} The samples stay in raw/ and are not used."
