"""Sorts the jobs that count by machine, and settles each build's status there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pqcycles.model.runfolder.records import BuildEntry, BuildRecord, JobRecord, RunRecord, Status
from pqcycles.model.runfolder.selection import Selection


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str


def jobs_by_machine(selection: Selection) -> dict[str, list[JobRecord]]:
    """A node whose processor or unit changed between jobs becomes `node`, `node#2` and so on."""
    by_scheme = (*selection.used.values(), *selection.passes.values())
    jobs = sorted((job for jobs in by_scheme for job in jobs), key=lambda j: (j.started, j.name))
    kinds: dict[str, dict[tuple[str, str], list[JobRecord]]] = defaultdict(dict)
    for job in jobs:
        kinds[job.node].setdefault((job.cpu_model, job.calibration.unit), []).append(job)
    return {
        node if number == 1 else f"{node}#{number}": alike
        for node in sorted(kinds)
        for number, alike in enumerate(kinds[node].values(), start=1)
    }


def compiler_names(run: RunRecord, builds: Mapping[str, BuildRecord]) -> dict[str, str]:
    """What each planned compiler turned out to be: `host`, where that stood in for an image."""
    real = {
        entry.compiler: builds[entry.key].compiler.name
        for entry in run.builds
        if entry.key in builds
    }
    return {name: real.get(name, name) for name in (*run.study.compilers, *run.toolchains)}


def outcome(
    entry: BuildEntry, build: BuildRecord | None, jobs: Sequence[JobRecord]
) -> Outcome | None:
    """A fault in any job stands for all. None if the build has yet to meet the gate."""
    if entry.lacking:
        return Outcome("unsupported", entry.lacking)
    if build and build.status != "ok":
        return Outcome(build.status, build.reason)
    gates = [gate for job in jobs for gate in job.builds if gate.key == entry.key]
    # A job of other operations may have had nothing to ask of it.
    worst = max(
        gates, key=lambda gate: {"unsupported": 0, "ok": 1}.get(gate.status, 2), default=None
    )
    return Outcome(worst.status, worst.reason) if worst else None
