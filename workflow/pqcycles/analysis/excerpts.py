"""Evenly spaced excerpts of the samples, small enough to draw whatever was measured."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pqcycles.analysis.comparison import BuildName
from pqcycles.stats.arrays import Floats
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import ARM, Replicates

_POINTS_OF_AN_ARM = 400
_POINTS_OF_A_JOB = 1500


def evenly_spaced(samples: Floats | Sequence[float]) -> Floats:
    count = min(_POINTS_OF_AN_ARM, len(samples))
    return np.quantile(samples, (np.arange(count) + 0.5) / count, method="inverted_cdf")


def distributions(operations: Mapping[str, Mapping[BuildName, Replicates]]) -> pd.DataFrame:
    """Of the samples that counted: operation, variant, compiler, cost."""
    parts = []
    for operation, arms in operations.items():
        for name, arm in arms.items():
            costs = evenly_spaced(arm.samples)
            parts.append(pd.DataFrame({"operation": operation, **name._asdict(), "cost": costs}))
    return pd.concat(parts, ignore_index=True)


def timeline(samples: pd.DataFrame, quiet: float | None) -> pd.DataFrame:
    """Of one job: `seconds` into it; `relative_cost`, over its arm's quiet median in that job;
    `relative_contention`, over the quiet value or else the median (NaN without probes); `kept`."""
    kept = samples["cause"] == Cause.QUIET
    arms = samples.assign(quiet_cost=samples["cost"].where(kept)).groupby(ARM, observed=True)
    medians = arms["quiet_cost"].transform("median").fillna(arms["cost"].transform("median"))
    contention = samples.get("contention", pd.Series(np.nan, index=samples.index))
    usual = quiet or (contention.median() if contention.notna().any() else 1)
    whole = pd.DataFrame(
        {
            "seconds": samples["time_ms"] / 1000,
            "relative_cost": samples["cost"] / medians,
            "relative_contention": contention / usual,
            "kept": kept,
        }
    )
    return whole.iloc[:: max(1, len(whole) // _POINTS_OF_A_JOB)]
