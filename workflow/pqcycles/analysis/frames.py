"""Grouping and joining that keep the order of the rows, which is the order of the study."""

from collections.abc import Sequence

import pandas as pd

GROUP = "group"


def in_groups(rows: pd.DataFrame, keys: Sequence[str], *sort_by: str) -> pd.DataFrame:
    """Brings rows with equal `keys` together, and numbers these groups in the column GROUP.

    Groups come in order of first appearance. Within a group, rows are sorted by `sort_by`.
    """
    numbered = rows.assign(group=rows.groupby(list(keys), sort=False, dropna=False).ngroup())
    return numbered.sort_values([GROUP, *sort_by], kind="stable", ignore_index=True)


def left_join(rows: pd.DataFrame, other: pd.DataFrame, on: Sequence[str]) -> pd.DataFrame:
    """Never repeats a row: where several rows of `other` match, the last one counts."""
    return rows.merge(other.drop_duplicates(list(on), keep="last"), how="left", on=list(on))


def matched(
    left: pd.DataFrame, right: pd.DataFrame, on: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An inner join that keeps its two sides apart: row n of one matches row n of the other."""
    keys = [side[list(on)].assign(row=range(len(side))) for side in (left, right)]
    pairs = keys[0].merge(keys[1], on=list(on)).sort_values(["row_x", "row_y"])
    return (
        left.iloc[pairs["row_x"]].reset_index(drop=True),
        right.iloc[pairs["row_y"]].reset_index(drop=True),
    )
