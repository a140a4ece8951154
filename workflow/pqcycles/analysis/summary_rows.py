"""Summary rows with what is known of their scheme and build, and the range each may be taken for.

Rankings, the effect of a flag and most anomalies need only these, so they serve imported tables too.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import IMPORTED, UPPER_BOUND, is_bound, is_noisy
from pqcycles.model.manifest import OPERATIONS
from pqcycles.model.variant import CONTROL

Statistic = Literal["median", "mean"]

BUILD = ("machine", "scheme", "variant", "compiler")
# An interval of disturbed samples says how well the disturbance was measured, and that moves a
# median by 20%.
NOISY_MARGIN = 0.25
MARGIN_WITHOUT_INTERVAL = 0.05

_NUMBERS = ("q1", "median", "q3", "mean", "ci_low", "ci_high", "mean_ci_low", "mean_ci_high")
_OF_SCHEME = ("family", "kind", "mathematics", "standing", "security")
_OF_BUILD = ("flags", "implementation", "symmetric")
_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


class Bounds(NamedTuple):
    low: float
    high: float

    def below(self, other: "Bounds", by: float = 0) -> bool:
        return self.high * (1 + by) < other.low


def records(table: pd.DataFrame) -> list[Row]:
    """With each absent value left out."""
    return [
        {str(column): value for column, value in row.items() if not pd.isna(value)}
        for row in table.to_dict("records")
    ]


def key_of(row: Row, columns: Iterable[str]) -> tuple[Any, ...]:
    return tuple(row[column] for column in columns)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def grouped_rows(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    return grouped(rows, lambda row: key_of(row, columns))


def summary_rows(
    summary: pd.DataFrame,
    builds: pd.DataFrame | None = None,
    schemes: Iterable[Mapping[str, Any]] = (),
) -> list[Row]:
    """`summary` needs `scheme` and `operation`. `schemes` holds fields of a SchemeRecord."""
    blank: Row = dict.fromkeys((*BUILD, *_OF_SCHEME, *_OF_BUILD, "unit", "quality"), "")
    blank |= dict.fromkeys(_NUMBERS, math.nan) | {
        "level": None,
        "varies": False,
        UPPER_BOUND: False,
    }
    of_scheme = {
        scheme["name"]: {key: scheme[key] for key in (*_OF_SCHEME, "level") if key in scheme}
        for scheme in schemes
    }
    of_build = {
        key_of(blank | row, BUILD): {key: row[key] for key in _OF_BUILD if key in row}
        for row in ([] if builds is None else records(builds))
    }
    rows = _agreed_variation([blank | row for row in records(summary)])
    statistics = machine_statistics(summary)
    rows = [
        row | {"leading": statistics.get(row["machine"], "median")}
        for row in rows
        if row["variant"] != CONTROL
    ]
    kinds = {
        row["scheme"]: kind
        for row in rows
        for kind, operations in OPERATIONS.items()
        if row["operation"] in operations[1:]
    }
    return [
        row
        | {"kind": row["kind"] or kinds.get(row["scheme"], "")}
        | of_scheme.get(row["scheme"], {})
        | of_build.get(key_of(row, BUILD), {})
        for row in rows
    ]


def _agreed_variation(rows: list[Row]) -> list[Row]:
    """What varies by design does so in every build. In only some, the machine is the cause."""
    operation = ("machine", "scheme", "operation")
    steady = {key_of(r, operation) for r in rows if not is_noisy(r) and not r["varies"]}
    return [r | {"varies": r["varies"] and key_of(r, operation) not in steady} for r in rows]


def understates_noise(row: Row) -> bool:
    """Whether it is noisy by more than its interval shows, as when a published protocol keeps
    disturbed samples. Only `paired` allows for noise, and only it gives the mean an interval."""
    return is_noisy(row) and math.isnan(row["mean_ci_low"])


def bounds(row: Row, statistic: Statistic = "median") -> Bounds:
    """Its 95% interval, or what stands in for one. Both ends are NaN if it lacks that statistic."""
    prefix = "mean_" if statistic == "mean" else ""
    value, low, high = row[statistic], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    if is_bound(row):
        return Bounds(0, value)
    known = not math.isnan(low)
    margin = NOISY_MARGIN if understates_noise(row) else 0 if known else MARGIN_WITHOUT_INTERVAL
    widened = Bounds(value / (1 + margin), value * (1 + margin))
    return Bounds(min(widened.low, low), max(widened.high, high)) if known else widened


def leading_statistic(rows: Iterable[Row]) -> Statistic:
    """Some tools report only a mean."""
    by_mean = (math.isnan(row["median"]) or row.get("leading") == "mean" for row in rows)
    return "mean" if any(by_mean) else "median"


def machine_statistics(summary: pd.DataFrame) -> dict[str, Statistic]:
    """What each machine's rows are compared by: the mean, if an imported one has no median."""
    whole = summary.reindex(columns=["machine", "median", "quality"])
    lacking = set(whole["machine"][whole["median"].isna() & (whole["quality"] == IMPORTED)])
    return {name: "mean" if name in lacking else "median" for name in whole["machine"].unique()}
