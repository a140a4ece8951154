"""counters.csv: hardware events per call. A multiplexed count is left out, and never scaled up."""

import numpy as np
import pandas as pd

from pqcycles.analysis.ratios import as_columns, worst_case_ratio
from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.settings import EVENTS
from pqcycles.features.hardware.tables.windows import ARM, Cells
from pqcycles.stats.intervals import Estimate, mean_estimate

_MULTIPLEXED = "the counter was multiplexed, so there is no exact count"


def counts_per_call(windows: pd.DataFrame) -> Cells:
    """A process's count is that of its median window, minus the median of its empty windows."""
    process = [windows[key] for key in (*ARM, "event", "process")]
    multiplexed, called = windows["running_ns"] != windows["enabled_ns"], windows["calls"] > 0
    overhead = windows["count"].mask(multiplexed | called).groupby(process).transform("median")
    per_call = ((windows["count"] - overhead) / windows["calls"]).where(called)
    # Long windows are multiplexed more often, so the rest of that process would be its fast calls.
    biased = (multiplexed & called).groupby(process).transform("any")
    processes = (
        pd.DataFrame({"count": per_call.mask(biased), "multiplexed": multiplexed})
        .groupby(process, sort=False)
        .agg({"count": "median", "multiplexed": "sum"})
    )
    return {arm: _arm_cells(own) for arm, own in processes.groupby(ARM, sort=False)}


def _arm_cells(processes: pd.DataFrame) -> Row:
    estimates: dict[str, Estimate] = {}
    reasons, replicates = {}, []
    for event, counts in processes["count"].groupby("event", sort=False):
        if len(values := counts.dropna().to_numpy()):
            estimates[EVENTS[str(event)].column] = Estimate(*np.maximum(0, mean_estimate(values)))
            replicates.append(len(values))
        else:
            reasons[event] = _MULTIPLEXED
    instructions, cycles = estimates.get("instructions"), estimates.get("cycles")
    if instructions and cycles and cycles.value > 0:
        estimates["instructions_per_cycle"] = worst_case_ratio(instructions, cycles)
    cells: Row = {"replicates": min(replicates, default=0), "reasons": reasons}
    for column, estimate in estimates.items():
        cells |= as_columns(estimate, column, f"{column}_")
    return cells | {"multiplexed_windows": processes["multiplexed"].sum()}
