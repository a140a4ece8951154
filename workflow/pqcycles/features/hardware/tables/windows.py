"""What the analyses of counters and of energy share: a row for each timed arm, and why it is empty."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, Notice
from pqcycles.analysis.summary_rows import grouped, key_of, records
from pqcycles.features.hardware.unavailable_reasons import WINDOWS, Obstacle, obstacles_of
from pqcycles.model.runfolder.samples import read_samples
from pqcycles.model.variant import CONTROL
from pqcycles.stats.intervals import BETWEEN_RUNS, Estimate, t_quantile

ARM = ("operation", "variant", "compiler")
_PLACE = ("machine", "scheme", *ARM)
# From one job's windows to the cells of each ARM. `reasons` has why an event or domain is empty.
Reduce = Callable[[list[Row]], dict[tuple[str, ...], Row]]


def over_processes(values: Sequence[float]) -> Estimate:
    """Student's interval. A difference of readings may be below zero, and so may this."""
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean)
    error = t_quantile(len(values) - 1) * float(np.std(values, ddof=1)) / math.sqrt(len(values))
    reach = math.hypot(error, BETWEEN_RUNS * mean)
    return Estimate(mean, mean - reach, mean + reach)


def pass_rows(context: AnalysisContext, pass_name: str, reduce: Reduce) -> Iterator[Row]:
    """Only of what was timed, so never of a build that is wrong."""
    cells: dict[tuple[str, ...], Row] = {}
    for machine, job in context.jobs_of(pass_name):
        reduced = reduce(records(read_samples(context.folder, job, WINDOWS))) if job.files else {}
        refused = {name: obstacle.reason for name, obstacle in obstacles_of(job).items()}
        for gate in job.builds:
            compiler = context.compilers.get(gate.compiler, gate.compiler)
            for operation in job.operations:
                own = dict(reduced.get((operation, gate.variant, gate.compiler), {}))
                reason = _reason(own.pop("reasons", {}) | refused)
                if gate.status != "ok":
                    own, reason = {}, f"the build failed in this pass: {gate.reason}"
                elif not own and job.ended_by == "budget":
                    reason = "the budget was spent before its turn"
                place = (machine, job.scheme, operation, gate.variant, compiler)
                cells.setdefault(place, own | {"reason": reason})
    for row in records(context.tables["summary"]):
        if row["variant"] != CONTROL:
            own = cells.get(key_of(row, _PLACE), {"reason": "this pass has yet to run"})
            yield {key: row[key] for key in _PLACE} | own


def _reason(reasons: Mapping[str, str]) -> str:
    alike = grouped(reasons, lambda name: reasons[name])
    return "; ".join(f"{', '.join(names)}: {reason}" for reason, names in alike.items())


def obstacle_notices(context: AnalysisContext, pass_name: str, what: str) -> Iterator[Notice]:
    """`what` has a place for the names of the events or domains."""
    met: dict[tuple[str, Obstacle], dict[str, None]] = {}
    for machine, job in context.jobs_of(pass_name):
        for name, obstacle in obstacles_of(job).items():
            met.setdefault((machine, obstacle), {})[name] = None
    for (machine, obstacle), names in met.items():
        fix = f" {obstacle.fix.rstrip('.')}. Then run into a new folder." * bool(obstacle.fix)
        yield (
            "note",
            pass_name,
            f"On {machine}, {what.format(', '.join(names))}: {obstacle.reason}.{fix}",
        )
