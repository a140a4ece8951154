"""The sampler on simulated hosts, where the true costs are known."""

from collections.abc import Iterator

import numpy as np

from benchmarks.findings import Effort, Finding
from benchmarks.rig import Rig
from benchmarks.simulation.host import BIN_SECONDS, recorded_trace, simulate
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.numbers import plural

_CALM_QUIET_SHARE = 0.95


def simulated_neighbour(rig: Rig, effort: Effort) -> Iterator[Finding]:
    trace = recorded_trace()
    spacing = len(trace) * BIN_SECONDS / effort.study_runs
    starts: list[tuple[float, dict[str, object]]] = [
        (n * spacing, {}) for n in range(effort.study_runs)
    ]
    for name, host, runs, allowed in (
        ("busy host", trace, starts, 60),
        ("calm host", np.full(1, _CALM_QUIET_SHARE), starts[:1], 25),
    ):
        home = rig.home / f"simulated-{allowed}"
        rows = simulate(home, host, runs)
        jobs = [job for folder in home.glob("runs/*") for job in RunFolder(folder).jobs()]
        seconds = sum(job.seconds for job in jobs) / len(runs)
        errors = rows["error"].abs()
        close, near = (errors <= 0.005).mean(), (errors <= 0.02).mean()
        held = ((rows["ci_low"] <= rows["truth"]) & (rows["truth"] <= rows["ci_high"])).mean()
        yield Finding(
            f"Simulated: {plural(len(runs), 'run')} of the default study, {name}",
            f"{close:.1%} within 0.5% of the truth, {near:.1%} within 2%; {held:.1%} of intervals "
            f"hold it; {(rows['quality'] == 'noisy').mean():.1%} noisy; {seconds:.0f} s",
            f"90%, 99%; 93%; {allowed} s",
            bool(close >= 0.9 and near >= 0.99 and held >= 0.93 and seconds <= allowed),
        )
