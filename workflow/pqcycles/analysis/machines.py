"""Groups the jobs by machine, and finds each build's status there."""

from collections.abc import Mapping, Sequence

from pqcycles.model.runfolder.records import BuildEntry, BuildRecord, JobRecord, RunRecord, Status
from pqcycles.model.runfolder.selection import Selection
from pqcycles.util.grouping import grouped


def jobs_by_machine(selection: Selection) -> dict[str, list[JobRecord]]:
    """A node whose processor or unit changed between jobs becomes `node`, `node#2` and so on."""
    by_scheme = (*selection.used.values(), *selection.passes.values())
    jobs = sorted((job for jobs in by_scheme for job in jobs), key=lambda j: (j.started, j.name))
    machines = {}
    for node, own in sorted(grouped(jobs, lambda job: job.node).items()):
        kinds = grouped(own, lambda job: (job.cpu_model, job.calibration.unit))
        for number, alike in enumerate(kinds.values(), start=1):
            machines[node if number == 1 else f"{node}#{number}"] = alike
    return machines


def compiler_names(run: RunRecord, builds: Mapping[str, BuildRecord]) -> dict[str, str]:
    """The compiler that was used for each planned one: `host`, if that replaced an image."""
    real = {
        entry.compiler: builds[entry.key].compiler.name
        for entry in run.builds
        if entry.key in builds
    }
    return {name: real.get(name, name) for name in (*run.study.compilers, *run.toolchains)}


def outcome(
    entry: BuildEntry, build: BuildRecord | None, jobs: Sequence[JobRecord]
) -> tuple[Status, str] | None:
    """The status and its reason, or None before the gate. A failure in one job counts for all."""
    if entry.lacking:
        return "unsupported", entry.lacking
    if build and build.status != "ok":
        return build.status, build.reason
    gates = [gate for job in jobs for gate in job.builds if gate.key == entry.key]
    # A job reports `unsupported` if the build has none of that job's operations.
    worst = max(
        gates, key=lambda gate: {"unsupported": 0, "ok": 1}.get(gate.status, 2), default=None
    )
    return (worst.status, worst.reason) if worst else None
