"""counters.csv: hardware events a call. A multiplexed count is left out, and never scaled up."""

from statistics import median

import numpy as np

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.hardware.columns import table
from pqcycles.features.hardware.settings import COUNTERS, EVENTS
from pqcycles.features.hardware.tables.windows import (
    ARM,
    obstacle_notices,
    over_processes,
    pass_rows,
)
from pqcycles.stats.intervals import Estimate

_MULTIPLEXED = "the counter was multiplexed, so there is no exact count"


def counter_tables(context: AnalysisContext) -> AnalysisResult:
    if COUNTERS not in context.run.passes:
        return AnalysisResult()
    rows = list(pass_rows(context, COUNTERS, counts_a_call))
    notices = list(obstacle_notices(context, COUNTERS, "{} could not be counted"))
    if lost := sum(row.get("multiplexed_windows", 0) for row in rows):
        text = (
            f"{lost:,} readings of counters were multiplexed, and are left out. "
            "Stop other profilers, and run into a new folder."
        )
        notices.append(("note", COUNTERS, text))
    return AnalysisResult({"counters": table("counters", rows)}, notices)


def counts_a_call(windows: list[Row]) -> dict[tuple[str, ...], Row]:
    return {arm: _arm_cells(own) for arm, own in grouped_rows(windows, *ARM).items()}


def _is_whole(window: Row) -> bool:
    return bool(window["running_ns"] == window["enabled_ns"])


def _of_process(windows: list[Row]) -> float | None:
    """The median window, less the median of those that hold no call."""
    whole = list(filter(_is_whole, windows))
    empty, full = ([w for w in whole if bool(w["calls"]) == called] for called in (False, True))
    # Long windows are likelier to be cut, so the rest of a process would be its quick calls.
    if not empty or len(full) < sum(bool(window["calls"]) for window in windows):
        return None
    overhead = median(window["count"] for window in empty)
    return float(median((window["count"] - overhead) / window["calls"] for window in full))


def _arm_cells(windows: list[Row]) -> Row:
    estimates: dict[str, Estimate] = {}
    reasons, replicates = {}, []
    for (event,), own in grouped_rows(windows, "event").items():
        processes = map(_of_process, grouped_rows(own, "process").values())
        if values := [value for value in processes if value is not None]:
            estimates[EVENTS[event].column] = Estimate(*np.maximum(0, over_processes(values)))
            replicates.append(len(values))
        else:
            reasons[event] = _MULTIPLEXED
    work, cycles = estimates.get("instructions"), estimates.get("cycles")
    if work and cycles and cycles.value > 0:
        most = work.high / cycles.low if cycles.low > 0 else np.nan
        least = work.low / cycles.high if cycles.low > 0 else np.nan
        estimates["instructions_per_cycle"] = Estimate(work.value / cycles.value, least, most)
    return {
        column + end: value
        for column, estimate in estimates.items()
        for end, value in zip(("", "_ci_low", "_ci_high"), estimate, strict=True)
    } | {
        "replicates": min(replicates, default=0),
        "multiplexed_windows": sum(not _is_whole(window) for window in windows),
        "reasons": reasons,
    }
