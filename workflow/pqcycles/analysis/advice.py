"""Tells the user why measurements were noisy, and whether more time would help."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from pqcycles.analysis.context import Notice
from pqcycles.model.runfolder.records import JobRecord, RunRecord
from pqcycles.stats.averages import LEAST_BLOCKS
from pqcycles.stats.estimates import ENOUGH_PROCESSES, SCATTERED, TOO_FEW, UNSTEADY
from pqcycles.stats.intervals import BETWEEN_RUNS
from pqcycles.stats.progress import LEAST_PROCESSES
from pqcycles.util.numbers import listed

RUN_AGAIN = "Then run into a new folder, or raise `jobs` to add to this one."
_OTHER_MACHINE = "Measure when the machine is less busy, or on a machine that is not shared."
# What each cause means, and its remedy. Where that is empty, the remedy is more time.
_CAUSES = {
    "cpu taken": (
        "another process was running on the same CPU",
        "Stop it, or ask for the node exclusively.",
    ),
    "neighbour busy": (
        "a CPU that shares the core (or may share it, in this virtual machine) was busy throughout",
        "Stop what runs on the other CPUs, or ask for the node exclusively.",
    ),
    "never quiet": ("the probes never found the core undisturbed", _OTHER_MACHINE),
    "contention": ("the probes found the core shared with other work", ""),
    "interrupted": ("the harness kept being interrupted", "Stop other programs."),
    "drift": (
        "the core's frequency kept changing",
        "Use the performance governor without turbo.",
    ),
    TOO_FEW: ("too few processes had quiet samples", ""),
    SCATTERED: ("the processes disagree, so the interval is wide", ""),
    UNSTEADY: (
        "the cost moved to another level while it was measured, and the interval covers both",
        "More time would not help. Look for what changed in figures/diagnostics.pdf.",
    ),
}
_LEAST_USEFUL_QUIET_SHARE = 0.005
_MOST_USEFUL_FACTOR = 1000
_COVERED_ROWS = 0.9  # the advice on time is for this share of the rows that need it


def arm_names(rows: pd.DataFrame, worst: "pd.Series[float] | None" = None) -> str:
    """Names a few rows: the first, or those with the largest values of `worst`."""
    if worst is not None:
        rows = rows.loc[worst.sort_values(ascending=False, kind="stable").index]
    return listed((f"{row.scheme} {row.operation}" for row in rows.itertuples()), most=3)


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
    paired = run.method.protocol == "paired"
    by_cpu = listed(f"{share:.0%} of the time on CPU {cpu}" for cpu, share in shares.items())
    host = f" The core was quiet {by_cpu}." * bool(paired and shares)
    noisy = rows[rows["quality"] == "noisy"]
    for is_bound, alike in noisy.groupby("upper_bound", sort=False):
        cause, fix = _CAUSES[Counter(alike["cause"]).most_common(1)[0][0]]
        if not fix:
            fix = _more_time(run, alike, shares) if paired else "Raise `budget`."
        verb, bound = ("is", "an upper bound") if len(alike) == 1 else ("are", "upper bounds")
        what = f"{verb} noisy" + f", and only {bound}" * bool(is_bound)
        yield (
            "warning",
            "noisy",
            f"On {machine}, {len(alike)} of {len(rows)} measurements {what} ({arm_names(alike)}): "
            f"{cause}.{host} {fix} {RUN_AGAIN}",
        )
    wide = rows[(rows["quality"] == "ok") & (_half_widths(rows) > run.study.precision)]
    if paired and not wide.empty:
        widths = _half_widths(wide)
        yield (
            "note",
            "precision",
            f"On {machine}, {len(wide)} of {len(rows)} intervals "
            f"{'is' if len(wide) == 1 else 'are'} wider than the "
            f"{run.study.precision * 100:g}% asked for, up to {widths.max():.1%} "
            f"({arm_names(wide, widths)}).{host} {_more_time(run, wide, shares)}",
        )


def _half_widths(rows: pd.DataFrame) -> "pd.Series[float]":
    return (rows["cost_ci_high"] - rows["cost_ci_low"]) / 2 / rows["cost"]


def _more_time(run: RunRecord, rows: pd.DataFrame, shares: Mapping[int, float]) -> str:
    precision = run.study.precision
    if max(shares.values(), default=1) < _LEAST_USEFUL_QUIET_SHARE:
        return f"More time would not help on such a busy host. {_OTHER_MACHINE}"
    if precision <= BETWEEN_RUNS:
        return f"No time would reach that, as whole runs differ by {BETWEEN_RUNS:.2%}."
    if 1 < run.method.layouts <= rows["replicates"].mask(rows["statistic"] == "mean", 0).median():
        return "The layouts disagree, so raise `layouts` as well as `budget`."
    # An interval shrinks with the square root of the number of replicates, once there are enough.
    replicates = rows["replicates"].where(~rows["upper_bound"].astype(bool), 0.5)
    by_width = (_half_widths(rows) ** 2 - BETWEEN_RUNS**2) / (precision**2 - BETWEEN_RUNS**2)
    # Until each job has whole blocks, the width is mostly placement that they would cancel.
    blocks = LEAST_BLOCKS * run.method.block * run.study.jobs * (run.method.block > 1)
    by_count = max(LEAST_PROCESSES, blocks) / replicates
    factors = by_width.where(replicates >= max(ENOUGH_PROCESSES, blocks), by_count)
    factor = max(2, math.ceil(factors.quantile(_COVERED_ROWS, interpolation="higher")))
    if factor > _MOST_USEFUL_FACTOR:
        return f"No practical time would reach {precision * 100:g}%: ask for less `precision`."
    return (
        f"About {factor} times the time should bring most of them to {precision * 100:g}%: "
        f"`budget: {factor * run.study.budget:g}s`."
    )


def probe_notices(machine: str, jobs: Sequence[JobRecord]) -> Iterator[Notice]:
    checks = (job.probe_check for job in jobs)
    if failed := [check.error or 0 for check in checks if check and check.outcome == "failed"]:
        yield (
            "warning",
            "probes",
            f"On {machine}, the probes were off by up to {max(failed):.1%} just after a scheme's "
            "code ran, however long they were given to settle, so they reject quiet samples. "
            "Expect upper bounds for the larger operations, whatever the budget.",
        )
