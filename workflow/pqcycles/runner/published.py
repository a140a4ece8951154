"""The published protocols: one build per process, fixed counts, raw ticks."""

from dataclasses import dataclass
from typing import Literal

from pqcycles.model.runfolder.records import Method
from pqcycles.runner.session import Arm, LoadedBuild, Session

_MOST_CALLS = 1_000_000  # of one arm that are stored


@dataclass(frozen=True)
class Procedure:
    groups: int  # spins, means or single calls
    samples_in_group: int
    batch: int
    warm_ups: int


def procedure(method: Method) -> Procedure:
    counts = {"repetitions": 1, "calls": 1, "warm_ups": 0} | method.counts
    groups = counts[method.rules.replicates]
    return Procedure(groups, counts["repetitions"], counts["calls"], counts["warm_ups"])


def _seconds_allowed(needs: list[float], budget: float) -> float:
    """The most for one arm, such that all fit the budget and quick ones keep their full counts."""
    for done, need in enumerate(sorted(needs)):
        if need > (share := budget / (len(needs) - done)):
            return share
        budget -= need
    return max(needs, default=budget)


def _arm(build: LoadedBuild, operation: str, full: Procedure, allowed: float) -> Arm:
    calls = max(1, int(allowed * 1e9 / build.cost(operation).mean_ns + 0.5))
    warm_ups = min(full.warm_ups, calls // 4) if calls < _calls(full) else full.warm_ups
    batch = max(1, min(full.batch, calls - warm_ups))
    groups = min(full.groups, (calls - warm_ups) // (batch * full.samples_in_group))
    samples = groups * full.samples_in_group or min(calls, full.samples_in_group)
    return Arm(build, operation, batch, min(samples, _MOST_CALLS), warm_ups)


def _calls(counts: Procedure) -> int:
    return counts.warm_ups + counts.groups * counts.samples_in_group * counts.batch


def run_published(
    session: Session, operations: list[str], budget: float
) -> Literal["counts", "budget"]:
    full = procedure(session.method)
    builds = session.loaded_builds()
    needs = [
        c.cost(name).mean_ns * 1e-9 * _calls(full)
        for c in builds
        for name in operations
        if c.offers(name)
    ]
    allowed = _seconds_allowed(needs, budget)

    def time_build(build: LoadedBuild) -> None:
        arms = [_arm(build, name, full, allowed) for name in operations if build.offers(name)]
        if not arms:
            return
        ns = sum(build.cost(a.operation).mean_ns * (a.warm_ups + a.samples * a.batch) for a in arms)
        with session.load_window():
            session.run(arms, {"task": "sequential"}, 1e-9 * ns + build.candidate.call_seconds)

    for build in builds[:-1]:
        time_build(build)
    for control in session.loaded_builds()[-1:]:  # of the last build that has not failed
        time_build(control)
    return "counts" if sum(needs) <= budget else "budget"
