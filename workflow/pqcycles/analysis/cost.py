"""The one definition of a row's cost, by which everything is compared."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from pqcycles.analysis.quality import MIXED
from pqcycles.analysis.ratios import as_columns, estimate_in
from pqcycles.analysis.rows import Row
from pqcycles.model.protocols import Protocol
from pqcycles.stats.intervals import Estimate

CostStatistic = Literal["median", "mean", "min_of_means"]


def cost_statistic(protocol: Protocol, *, varies: bool) -> CostStatistic:
    """The mean where the cost varies by design, as that is what many calls cost. A published
    protocol keeps the statistic of its publication."""
    return "mean" if varies and protocol.varies_inputs else protocol.statistic


def estimate_of(row: Row, statistic: CostStatistic) -> Estimate:
    """A minimum has no bootstrap interval, so it takes the median's, widened to include it."""
    if statistic == "min_of_means":
        least = row[statistic]
        low, high = np.minimum(row["ci_low"], least), np.maximum(row["ci_high"], least)
        return Estimate(least, float(low), float(high))
    return estimate_in(row, statistic, "mean_" if statistic == "mean" else "")


def with_cost(row: Row, statistic: CostStatistic) -> Row:
    """Adds `statistic`, `cost` and its interval to a row of summary.csv."""
    return row | {"statistic": statistic} | as_columns(estimate_of(row, statistic), "cost", "cost_")


def with_imported_costs(summary: pd.DataFrame) -> pd.DataFrame:
    """The median, or the mean on a machine where any result lacks one."""
    lacks = summary["median"].isna().groupby(summary["machine"], dropna=False).transform("any")
    return summary.assign(
        statistic=np.where(lacks, "mean", "median"),
        cost=summary["mean"].where(lacks, summary["median"]),
    )


def shared_statistic(one: Row, other: Row) -> CostStatistic | None:
    """What two rows that were timed apart are divided by: that of their costs, and the mean if
    either cost is one. Failing that, any that both have."""
    own = {one["statistic"], other["statistic"]}
    first: CostStatistic = own.pop() if len(own) == 1 else "mean" if "mean" in own else "median"
    wanted: tuple[CostStatistic, ...] = (first, "median", "mean")
    return next((name for name in wanted if one[name] > 0 and other[name] > 0), None)


def combined_statistic(statistics: Iterable[object]) -> str:
    """Of a value that is derived from several costs. Empty if none names its own."""
    known = {name for name in statistics if isinstance(name, str) and name}
    return MIXED if len(known) > 1 else "".join(known)
