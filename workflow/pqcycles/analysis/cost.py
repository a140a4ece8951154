"""The one definition of a row's cost, by which everything is compared."""

from typing import Literal

from pqcycles.analysis.ratios import as_columns, estimate_in
from pqcycles.analysis.rows import Row
from pqcycles.stats.intervals import Estimate

CostStatistic = Literal["median", "mean", "min_of_means"]


def cost_statistic(protocol: str, *, varies: bool) -> CostStatistic:
    """The mean where the cost varies by design, as that is what many calls cost. A published
    protocol keeps the statistic of its publication."""
    if protocol == "min-of-means":
        return "min_of_means"
    return "mean" if varies and protocol == "paired" else "median"


def with_cost(row: Row, statistic: CostStatistic) -> Row:
    """Adds `statistic`, `cost` and its interval to a row of summary.csv."""
    if statistic == "min_of_means":
        cost = Estimate(row[statistic])
    else:
        cost = estimate_in(row, statistic, "mean_" if statistic == "mean" else "")
    return row | {"statistic": statistic} | as_columns(cost, "cost", "cost_")
