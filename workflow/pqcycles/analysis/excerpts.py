"""Evenly spaced excerpts of the samples, small enough to draw however long the run was."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pqcycles.analysis.comparison import Operations
from pqcycles.stats.arrays import Floats
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import ARM

_POINTS_PER_ARM = 400
_POINTS_PER_JOB = 1500


def evenly_spaced(samples: Floats | Sequence[float]) -> Floats:
    count = min(_POINTS_PER_ARM, len(samples))
    return np.quantile(samples, (np.arange(count) + 0.5) / count, method="inverted_cdf")


def distributions(operations: Operations) -> pd.DataFrame:
    """An excerpt of the samples that were used, with operation, variant, compiler and cost."""
    parts = []
    for operation, arms in operations.items():
        for name, arm in arms.items():
            costs = evenly_spaced(arm.samples)
            parts.append(pd.DataFrame({"operation": operation, **name._asdict(), "cost": costs}))
    return pd.concat(parts, ignore_index=True)


def timeline(samples: pd.DataFrame, quiet: float | None) -> pd.DataFrame:
    """An excerpt of one job's samples. Costs are relative to their arm's quiet median in that job,
    and contention to the quiet value, or else to its median. It is NaN without probes."""
    kept = samples["cause"] == Cause.QUIET
    arms = samples.assign(quiet_cost=samples["cost"].where(kept)).groupby(ARM, observed=True)
    medians = arms["quiet_cost"].transform("median").fillna(arms["cost"].transform("median"))
    contention = samples.get("contention", pd.Series(np.nan, index=samples.index))
    usual = quiet or (contention.median() if contention.notna().any() else 1)
    points = pd.DataFrame(
        {
            "seconds": samples["time_ms"] / 1000,
            "relative_cost": samples["cost"] / medians,
            "relative_contention": contention / usual,
            "kept": kept,
        }
    )
    return points.iloc[:: max(1, len(points) // _POINTS_PER_JOB)]
