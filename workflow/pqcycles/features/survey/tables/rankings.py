"""Ranks schemes at each operation. Two whose intervals overlap are not put in order."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates, is_bound
from pqcycles.analysis.summary_rows import Statistic, bounds, grouped_rows, leading_statistic
from pqcycles.features.survey.columns import table

CONTEST = ("machine", "unit", "kind", "operation")  # rows that differ in these never meet


def ranking_table(rows: Sequence[Row]) -> pd.DataFrame:
    """Like for like: the schemes of one variant and compiler."""
    contests = grouped_rows(rows, *CONTEST, "compiler", "variant")
    return table("rankings", (row for rivals in contests.values() for row in ranked(rivals)))


def fastest_table(rows: Sequence[Row]) -> pd.DataFrame:
    """Each scheme at its best: its fastest build at that operation."""
    winners = [fastest(builds) for builds in grouped_rows(rows, *CONTEST, "scheme").values()]
    contests = grouped_rows(winners, *CONTEST)
    return table("fastest", (row for rivals in contests.values() for row in ranked(rivals)))


def fastest(builds: Sequence[Row]) -> Row:
    statistic = leading_statistic(builds)
    best, *others = _in_order(builds, statistic)
    one_compiler = len({row["compiler"] for row in builds}) == 1
    rivals = [
        row["variant"] if one_compiler else f"{row['variant']} ({row['compiler']})"
        for row in others
        if not bounds(best, statistic).below(bounds(row, statistic))
    ]
    return best | {"tied_with": "; ".join(rivals)}


def ranked(rivals: Sequence[Row]) -> list[Row]:
    """Upper bounds come last, and have no rank."""
    statistic = leading_statistic(rivals)
    unranked = _in_order(list(filter(is_bound, rivals)), statistic)
    if not (ordered := _in_order(estimates(rivals), statistic)):
        return unranked
    least = ordered[0][statistic]
    return [
        row
        | {"rank": best, "worst_rank": worst, "mean_rank": mean_best, "mean_worst_rank": mean_worst}
        | {"relative": row[statistic] / least if least > 0 else math.nan}
        for row, (best, worst), (mean_best, mean_worst) in zip(
            ordered, _places(ordered, "median"), _places(ordered, "mean"), strict=True
        )
    ] + unranked


def _in_order(rows: Sequence[Row], statistic: Statistic) -> list[Row]:
    return sorted(rows, key=lambda row: (math.isnan(row[statistic]), row[statistic]))


def _places(rows: Sequence[Row], statistic: Statistic) -> list[tuple[float, float]]:
    """The best and worst place of each. Overlap is not transitive, so ties form no groups."""
    low, high = np.array([bounds(row, statistic) for row in rows]).T
    before = high[:, None] < low[None, :]
    known = ~np.isnan(low)
    best, worst = 1 + before.sum(axis=0), known.sum() - before.sum(axis=1)
    return list(zip(np.where(known, best, np.nan), np.where(known, worst, np.nan), strict=True))
