"""Tells the user why measurements were noisy, and whether more time would help."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import pandas as pd

from pqcycles.model.runfolder.records import JobRecord, RunRecord
from pqcycles.stats.averages import LEAST_BLOCKS
from pqcycles.stats.estimates import ENOUGH_PROCESSES, SCATTERED, TOO_FEW, UNSTEADY
from pqcycles.stats.intervals import BETWEEN_RUNS
from pqcycles.stats.progress import LEAST_PROCESSES
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates, pairs

_LEAST_USEFUL_QUIET_SHARE = 0.005
_MOST_USEFUL_FACTOR = 1000
_COVERED_ROWS = 0.9  # the advice on time is for this share of the rows that need it


class Remedy(NamedTuple):
    """How many times longer to measure, or else what would keep that from helping."""

    factor: int = 0
    obstacle: Literal["", "host", "runs", "layouts", "time"] = ""

    @property
    def needs_a_study(self) -> bool:
        return self.obstacle in ("layouts", "time")  # `bench` has neither key


def listed_arms(rows: pd.DataFrame, column: str = "operation") -> str:
    """Names the first few rows."""
    return pairs(zip(rows["scheme"], rows[column], strict=True), most=3)


def worst_first(rows: pd.DataFrame, badness: "pd.Series[float]") -> pd.DataFrame:
    return rows.loc[badness.sort_values(ascending=False, kind="stable").index]


_WORDS = Templates(
    __file__,
    listed_arms=listed_arms,
    BETWEEN_RUNS=BETWEEN_RUNS,
    TOO_FEW=TOO_FEW,
    SCATTERED=SCATTERED,
    UNSTEADY=UNSTEADY,
)


def quiet_shares(jobs: Sequence[JobRecord], of_samples: Mapping[str, float]) -> dict[int, float]:
    """The share of the time that each CPU was quiet. Older jobs have only a share of their samples."""
    quiet: dict[int, float] = defaultdict(float)
    tried: dict[int, float] = defaultdict(float)
    for job in jobs:
        times = {cpu: (own.quiet_seconds, own.seconds) for cpu, own in job.watches.items()}
        if not times and job.name in of_samples:
            times = {job.cpu: (of_samples[job.name] * job.seconds, job.seconds)}
        for cpu, (quiet_seconds, seconds) in times.items():
            quiet[cpu] += quiet_seconds
            tried[cpu] += seconds
    return {cpu: quiet[cpu] / tried[cpu] for cpu in sorted(tried) if tried[cpu]}


def noise_notices(
    run: RunRecord, machine: str, rows: pd.DataFrame, shares: Mapping[int, float]
) -> Iterator[Notice]:
    """`rows` are those of summary.csv for one machine."""
    probed = run.protocol.has_probes
    facts = {"study": run.study, "machine": machine, "total": len(rows)}
    facts["shares"] = shares if probed else {}
    for are_bounds, alike in rows[rows["quality"] == "noisy"].groupby("upper_bound", sort=False):
        cause = Counter(alike["cause"]).most_common(1)[0][0]
        remedy = _remedy(run, alike, shares) if probed else Remedy()
        own = {"rows": alike, "are_bounds": are_bounds, "cause": cause, "remedy": remedy}
        yield Notice("warning", "noisy", _WORDS.noisy, **facts, **own)
    wide = rows[(rows["quality"] == "ok") & (_half_widths(rows) > run.study.precision)]
    if probed and not wide.empty:
        widths, remedy = _half_widths(wide), _remedy(run, wide, shares)
        own = {"rows": worst_first(wide, widths), "widest": widths.max(), "remedy": remedy}
        yield Notice("note", "precision", _WORDS.imprecise, **facts, **own)


def _half_widths(rows: pd.DataFrame) -> "pd.Series[float]":
    return (rows["cost_ci_high"] - rows["cost_ci_low"]) / 2 / rows["cost"]


def _remedy(run: RunRecord, rows: pd.DataFrame, shares: Mapping[int, float]) -> Remedy:
    precision = run.study.precision
    if max(shares.values(), default=1) < _LEAST_USEFUL_QUIET_SHARE:
        return Remedy(obstacle="host")
    if precision <= BETWEEN_RUNS:
        return Remedy(obstacle="runs")
    if 1 < run.method.layouts <= rows["replicates"].mask(rows["statistic"] == "mean", 0).median():
        return Remedy(obstacle="layouts")
    # An interval shrinks with the square root of the number of replicates, once there are enough.
    replicates = rows["replicates"].where(~rows["upper_bound"].astype(bool), 0.5)
    by_width = (_half_widths(rows) ** 2 - BETWEEN_RUNS**2) / (precision**2 - BETWEEN_RUNS**2)
    # Until each job has whole blocks, the width is mostly placement that they would cancel.
    blocks = LEAST_BLOCKS * run.method.block * run.study.jobs * (run.method.block > 1)
    by_count = max(LEAST_PROCESSES, blocks) / replicates
    factors = by_width.where(replicates >= max(ENOUGH_PROCESSES, blocks), by_count)
    needed = factors.quantile(_COVERED_ROWS, interpolation="higher")
    if not needed <= _MOST_USEFUL_FACTOR:
        return Remedy(obstacle="time")
    return Remedy(max(2, math.ceil(needed)))


def probe_notices(machine: str, jobs: Sequence[JobRecord]) -> Iterator[Notice]:
    checks = (job.probe_check for job in jobs)
    if failed := [check.error or 0 for check in checks if check and check.outcome == "failed"]:
        yield Notice("warning", "probes", _WORDS.probes, machine=machine, error=max(failed))
