"""Selects, orders and splits the rows of a DataFrame. Groups keep the order of their first rows."""

import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import Row, each_row
from pqcycles.model.manifest import END_TO_END
from pqcycles.util.files import slug

MOST_DRAWN_SCHEMES = 180  # above the whole catalogue; of more, only a figure's first page is drawn
EXCERPT = ".first"


def unique(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def first(rows: pd.DataFrame, column: str) -> Any:
    return rows[column].iloc[0]


def joined(rows: pd.DataFrame, columns: Sequence[str], separator: str = ", ") -> "pd.Series[Any]":
    labels = [separator.join(key) for key in rows[list(columns)].to_numpy().tolist()]
    return pd.Series(labels, rows.index, dtype=object)


def where(rows: pd.DataFrame, **values: object) -> pd.DataFrame:
    chosen = np.ones(len(rows), bool)
    for column, value in values.items():
        chosen &= (rows[column] == value).to_numpy(bool)
    return rows[chosen]


def having(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows in which `column` is neither missing, empty nor false."""
    return rows[rows[column].notna() & rows[column].astype(object).astype(bool)]


def finite(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return rows[rows[column].astype(float).abs() < math.inf]


def any_positive(rows: pd.DataFrame, column: str) -> bool:
    return bool((rows[column] > 0).any())


def end_to_end(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["operation"].isin(END_TO_END)]


def outermost(rows: pd.DataFrame) -> pd.DataFrame:
    """The end-to-end operations, or all operations if there are none."""
    return rows if end_to_end(rows).empty else end_to_end(rows)


def by(rows: pd.DataFrame, column: str) -> list[tuple[str, pd.DataFrame]]:
    return [(str(key), own) for key, own in rows.groupby(column, sort=False, dropna=False)]


def in_order(rows: pd.DataFrame, column: str, order: Iterable[str] = ()) -> pd.DataFrame:
    """A stable sort by `column`: first the values in `order`, then the others as they appear."""
    places = {value: place for place, value in enumerate(unique([*order, *rows[column]]))}
    return rows.iloc[np.argsort([places[value] for value in rows[column]], kind="stable")]


def extremes(rows: pd.DataFrame, column: str) -> list[Row]:
    """The rows with the lowest and the highest value."""
    return each_row(rows.sort_values(column, kind="stable").iloc[[0, -1]])


def geometric_ranking(rows: pd.DataFrame, rival: str, case: list[str]) -> list[tuple[str, float]]:
    """Each rival's cost over the best one's, as a geometric mean over the cases that all have."""
    costs = estimated(rows).pivot(index=case, columns=rival, values="cost").dropna()
    if costs.empty:
        return []
    means = costs.apply(geometric_mean).sort_values(kind="stable")
    return list(zip(means.index, means / means.iloc[0], strict=True))


class FigureGroup(NamedTuple):
    """The rows of one figure or table."""

    suffix: str  # of its file names; empty if there is only one group
    rows: pd.DataFrame

    @property
    def machine(self) -> str:
        return str(first(self.rows, "machine"))


def figure_groups(rows: pd.DataFrame, *columns: str) -> list[FigureGroup]:
    """One group per combination of `columns`, numbered and named after the first column."""
    groups = [] if rows.empty else list(rows.groupby(list(columns), sort=False, dropna=False))
    return [
        FigureGroup(f".{number}-{slug(str(key[0]))}" if len(groups) > 1 else "", own)
        for number, (key, own) in enumerate(groups, start=1)
    ]


def pages(name: str, rows: pd.DataFrame, **limits: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Splits `rows` evenly, so that no page has more values of a column than its limit."""
    if not limits:
        yield name, rows
        return
    (column, most), *others = limits.items()
    values = unique(rows[column])
    count = math.ceil(len(values) / most)
    is_excerpt = column in ("scheme", "case") and rows["scheme"].nunique() > MOST_DRAWN_SCHEMES
    for number in range(1 if is_excerpt else count):
        own = values[number * len(values) // count : (number + 1) * len(values) // count]
        page = name + (EXCERPT if is_excerpt else f".{number + 1}" if count > 1 else "")
        yield from pages(page, rows[rows[column].isin(own)], **dict(others))
