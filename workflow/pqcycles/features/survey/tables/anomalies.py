"""Results that deserve a second look. Each is reported only where the intervals support it."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations

import pandas as pd

from pqcycles.analysis.frames import GROUP, in_groups, matched
from pqcycles.analysis.quality import IMPORTED, estimated, is_noisy
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.survey.columns import table
from pqcycles.model.manifest import END_TO_END
from pqcycles.stats.modes import Modes
from pqcycles.stats.significance import SAME_WITHIN

IMPOSSIBLE_MEAN = "mean below half the median"
DISORDERED = "quartiles out of order"
SKEWED = "mean far from median"
TWO_MODES = "two modes"
SLOWER_AT_O3 = "-O3 slower than -O2"
LEVELS_INVERTED = "higher level faster than lower"

_ARM = ("machine", "scheme", "operation", "variant", "compiler")
_FAR = 0.1
_SERIES = ("machine", "unit", "operation", "variant", "compiler", "family", "security", "series")


def anomaly_table(
    rows: pd.DataFrame, optimisation: pd.DataFrame, modes: Mapping[tuple[str, ...], Modes]
) -> pd.DataFrame:
    rows = estimated(rows)
    found: list[Row] = []
    for row in each_row(rows):
        own = modes.get(tuple(row[key] for key in _ARM))
        by_design = bool(row["varies"]) and not (own and own.by_process)
        found += [*_disordered(row), *(list(_impossible_mean(row)) or _skewed(row, by_design))]
        found += [_two_modes(row, own, by_design)] if own else []
    found += [*_slower_at_o3(optimisation), *_levels_inverted(rows)]
    problems = [IMPOSSIBLE_MEAN, DISORDERED, SKEWED, TWO_MODES, SLOWER_AT_O3, LEVELS_INVERTED]
    return table("anomalies", sorted(found, key=lambda row: problems.index(row["problem"])))


def _anomaly(row: Row, problem: str, ratio: float, detail: str, by_design: bool = False) -> Row:
    if by_design:
        detail += "; the cost varies by design"
    return row | {"problem": problem, "ratio": ratio, "detail": detail, "by_design": by_design}


def _impossible_mean(row: Row) -> Iterator[Row]:
    """Half of the samples are at least the median. Measured medians are over replicates instead."""
    if row["quality"] == IMPORTED and row["mean"] < row["median"] / 2:
        detail = (
            f"no positive numbers have a median of {row['median']:,.0f} and a mean of "
            f"{row['mean']:,.0f}: one of them is wrong"
        )
        yield _anomaly(row, IMPOSSIBLE_MEAN, row["mean"] / row["median"], detail)


def _disordered(row: Row) -> Iterator[Row]:
    pairs = combinations(("q1", "median", "q3"), 2)
    if wrong := [(row[a] / row[b], a, b) for a, b in pairs if row[a] > row[b] > 0]:
        ratio, lower, upper = max(wrong)
        detail = f"{lower} ({row[lower]:,.0f}) is above {upper} ({row[upper]:,.0f})"
        yield _anomaly(row, DISORDERED, ratio, detail)


def _skewed(row: Row, by_design: bool) -> Iterator[Row]:
    if is_noisy(row) or not row["median"] > 0:  # noise has a notice of its own
        return
    ratio = row["mean"] / row["median"]
    apart = row["median_high"] < row["mean_low"] or row["mean_high"] < row["median_low"]
    if abs(ratio - 1) > _FAR and apart:
        yield _anomaly(row, SKEWED, ratio, f"the mean is {ratio:.2f} times the median", by_design)


def _two_modes(row: Row, modes: Modes, by_design: bool) -> Row:
    detail = (
        f"{1 - modes.upper_share:.0%} of calls cluster at {modes.lower:,.0f} {row['unit']}, "
        f"and the rest at {modes.upper:,.0f} or beyond"
    )
    if modes.by_process:
        detail += "; each process keeps to one"
    return _anomaly(row, TWO_MODES, modes.upper / modes.lower, detail, by_design)


def _slower_at_o3(optimisation: pd.DataFrame) -> Iterator[Row]:
    for row in each_row(optimisation[optimisation["verdict"] == "slower"]):
        ratio = 1 / row["speedup"]
        yield _anomaly(row, SLOWER_AT_O3, ratio, f"it takes {ratio - 1:.1%} longer at -O3")


def _series(scheme: str) -> str:
    """What a set's name says besides its size: 128f and 192f are one series, 128s another."""
    return re.sub(r"\d+", "#", scheme) if re.search(r"\d", scheme) else ""


def _levels_inverted(rows: pd.DataFrame) -> Iterator[Row]:
    rows = rows.assign(level=rows["level"].astype(float), series=rows["scheme"].map(_series))
    rows = rows[(rows["family"] != "") & (rows["level"] > 0) & rows["operation"].isin(END_TO_END)]
    rows = in_groups(rows, _SERIES)
    # Of several sets at one level, the cheapest gives the fair comparison.
    cheapest = in_groups(rows, [GROUP, "level"], "cost").drop_duplicates(GROUP)
    higher, lower = matched(rows.reset_index(names="id"), cheapest, _SERIES)
    inverted = (
        (higher["level"] > lower["level"])
        & (higher["cost"] > 0)
        & (higher["cost_high"] * (1 + SAME_WITHIN) < lower["cost_low"])
    )
    slowest = lower["cost"][inverted].groupby(higher["id"]).idxmax()
    for row, other in zip(each_row(higher.loc[slowest]), each_row(lower.loc[slowest]), strict=True):
        ratio = other["cost"] / row["cost"]
        detail = (
            f"at level {row['level']:.0f} it takes {1 - 1 / ratio:.1%} less than "
            f"{other['scheme']} at level {other['level']:.0f}"
        )
        yield _anomaly(row, LEVELS_INVERTED, ratio, detail)
