"""The sampler of the last release beside today's, on the same simulated host."""

from collections.abc import Iterator

import numpy as np

from benchmarks.findings import Effort, Finding
from benchmarks.rig import Rig
from benchmarks.simulation.host import BIN_SECONDS, recorded_trace, simulate
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.numbers import plural

_ONE_CPU_RELEASE = "581389e"
_CALM_QUIET_SHARE = 0.95


def simulated_neighbour(rig: Rig, effort: Effort) -> Iterator[Finding]:
    trace = recorded_trace()
    spacing = len(trace) * BIN_SECONDS / effort.study_runs
    starts: list[tuple[float, dict[str, object]]] = [
        (n * spacing, {}) for n in range(effort.study_runs)
    ]
    for name, revision, host, runs, allowed in (
        (f"the sampler of {_ONE_CPU_RELEASE}, busy host", _ONE_CPU_RELEASE, trace, starts, 0),
        ("today's, busy host", None, trace, starts, 60),
        ("today's, calm host", None, np.full(1, _CALM_QUIET_SHARE), starts[:1], 25),
    ):
        home = rig.home / f"simulated-{allowed}"
        rows = simulate(home, host, runs, revision)
        jobs = [job for folder in home.glob("runs/*") for job in RunFolder(folder).jobs()]
        seconds = sum(job.seconds for job in jobs) / len(runs)
        errors = rows["error"].abs()
        close, near = (errors <= 0.005).mean(), (errors <= 0.02).mean()
        held = ((rows["ci_low"] <= rows["truth"]) & (rows["truth"] <= rows["ci_high"])).mean()
        yield Finding(
            f"Simulated: {plural(len(runs), 'run')} of the default study, {name}",
            f"{close:.1%} within 0.5% of the truth, {near:.1%} within 2%; {held:.1%} of intervals "
            f"hold it; {(rows['quality'] == 'noisy').mean():.1%} noisy; {seconds:.0f} s",
            "" if revision else f"90%, 99%; 93%; {allowed} s",
            bool(
                revision or (close >= 0.9 and near >= 0.99 and held >= 0.93 and seconds <= allowed)
            ),
        )
