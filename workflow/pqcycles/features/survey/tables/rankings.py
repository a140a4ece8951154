"""Ranks the schemes at each operation. Two whose intervals overlap are not put in order."""

import numpy as np
import pandas as pd

from pqcycles.analysis.frames import GROUP, in_groups
from pqcycles.analysis.leaks import with_fastest_none_found
from pqcycles.analysis.quality import UPPER_BOUND
from pqcycles.features.survey.columns import table

_COMPARABLE = ("machine", "unit", "kind", "operation")  # only rows that agree in these are compared


def ranking_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Ranks the schemes separately for each variant and compiler."""
    return table("rankings", _ranked(rows, *_COMPARABLE, "compiler", "variant"))


def fastest_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Ranks the schemes by their fastest build at each operation."""
    rows = in_groups(rows, [*_COMPARABLE, "scheme"], "cost")
    builds = rows.groupby(GROUP)
    is_fastest = builds.cumcount() == 0
    is_tied = ~is_fastest & ~(builds["cost_high"].transform("first") < rows["cost_low"])
    one_compiler = builds["compiler"].transform("nunique") == 1
    names = rows["variant"].where(one_compiler, rows["variant"] + " (" + rows["compiler"] + ")")
    ties = names[is_tied].groupby(rows[GROUP]).agg("; ".join)
    fastest = rows.assign(tied_with=rows[GROUP].map(lambda group: ties.get(group, "")))[is_fastest]
    fastest = with_fastest_none_found(fastest, rows, [GROUP])
    return table("fastest", _ranked(fastest, *_COMPARABLE))


def _ranked(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Upper bounds come last, and have no rank."""
    rows = in_groups(rows, keys, UPPER_BOUND, "cost")
    cost = rows["cost"].mask(rows[UPPER_BOUND])
    least = cost.groupby(rows[GROUP]).transform("min")
    rows["relative"] = cost / least.where(least > 0)
    for prefix, by in (("", "cost"), ("median_", "median"), ("mean_", "mean")):
        rows[f"{prefix}rank"], rows[f"{prefix}worst_rank"] = _ranks(rows, by)
    return rows


def _ranks(rows: pd.DataFrame, statistic: str) -> np.ndarray:
    """The best and the worst rank of each row. Overlap is not transitive, so ties form no groups."""
    low, high = (rows[f"{statistic}_{end}"].to_numpy() for end in ("low", "high"))
    ranks = np.full((2, len(rows)), np.nan)
    has_rank = ~rows[UPPER_BOUND].to_numpy() & ~np.isnan(low)
    for group in map(np.asarray, rows.groupby(GROUP).indices.values()):
        own = group[has_rank[group]]
        ranks[0, own] = 1 + np.searchsorted(np.sort(high[own]), low[own], side="left")
        ranks[1, own] = np.searchsorted(np.sort(low[own]), high[own], side="right")
    return ranks
