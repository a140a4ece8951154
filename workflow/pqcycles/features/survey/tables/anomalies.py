"""Results that deserve a second look. Each is reported only where the intervals support it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import IMPORTED, estimates, is_noisy
from pqcycles.analysis.summary_rows import (
    Statistic,
    bounds,
    grouped_rows,
    key_of,
    leading_statistic,
    records,
)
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

ARM = ("machine", "scheme", "operation", "variant", "compiler")
FAR = 0.1
_BY_DESIGN = "; the cost varies by design"


def anomaly_table(
    rows: Sequence[Row],
    optimisation: pd.DataFrame,
    modes: Mapping[tuple[str, ...], Modes] | None = None,
) -> pd.DataFrame:
    """`rows` are entrants. Only `modes`, which is keyed by ARM, needs samples."""
    rows = estimates(rows)
    found: list[Row] = []
    for row in rows:
        own = (modes or {}).get(key_of(row, ARM))
        by_design = bool(row["varies"]) and not (own and own.by_process)
        found += [*_disordered(row), *(list(_impossible_mean(row)) or _skewed(row, by_design))]
        found += [_two_modes(row, own, by_design)] if own else []
    found += [*_slower_at_o3(optimisation), *_levels_inverted(rows)]
    problems = [IMPOSSIBLE_MEAN, DISORDERED, SKEWED, TWO_MODES, SLOWER_AT_O3, LEVELS_INVERTED]
    return table("anomalies", sorted(found, key=lambda row: problems.index(row["problem"])))


def _anomaly(row: Row, problem: str, ratio: float, detail: str, by_design: bool = False) -> Row:
    detail += _BY_DESIGN * by_design
    return row | {"problem": problem, "ratio": ratio, "detail": detail, "by_design": by_design}


def _impossible_mean(row: Row) -> Iterator[Row]:
    """Half of the samples are at the median or above it. Our own medians are of replicates."""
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
    median, mean, ratio = bounds(row), bounds(row, "mean"), row["mean"] / row["median"]
    if abs(ratio - 1) > FAR and (median.below(mean) or mean.below(median)):
        yield _anomaly(row, SKEWED, ratio, f"the mean is {ratio:.2f} times the median", by_design)


def _two_modes(row: Row, modes: Modes, by_design: bool) -> Row:
    detail = (
        f"{1 - modes.upper_share:.0%} of calls cluster at {modes.lower:,.0f} {row['unit']}, "
        f"and the rest at {modes.upper:,.0f} or beyond"
    )
    detail += "; each process keeps to one" * modes.by_process
    return _anomaly(row, TWO_MODES, modes.upper / modes.lower, detail, by_design)


def _slower_at_o3(optimisation: pd.DataFrame) -> Iterator[Row]:
    for row in records(optimisation):
        if row["verdict"] == "slower":
            ratio = 1 / row["speedup"]
            yield _anomaly(row, SLOWER_AT_O3, ratio, f"it takes {ratio - 1:.1%} longer at -O3")


def _series(row: Row) -> str:
    """What a set's name says besides its size: 128f and 192f are one series, 128s another."""
    return re.sub(r"\d+", "#", row["scheme"]) if re.search(r"\d", row["scheme"]) else ""


def _levels_inverted(rows: Sequence[Row]) -> Iterator[Row]:
    levelled = (
        row | {"series": _series(row)}
        for row in rows
        if row["family"] and row["level"] and row["operation"] in END_TO_END
    )
    alike = ("machine", "unit", "operation", "variant", "compiler", "family", "security", "series")
    for series in grouped_rows(levelled, *alike).values():
        for row in series:
            # Of several sets at one level, the cheapest is the fair rival.
            lower = grouped_rows((r for r in series if r["level"] < row["level"]), "level")
            statistic = leading_statistic(series)
            rivals = (min(sets, key=lambda r: r[statistic]) for sets in lower.values())
            if beaten := [rival for rival in rivals if _outruns(row, rival, statistic)]:
                rival = max(beaten, key=lambda r: r[statistic])
                ratio = rival[statistic] / row[statistic]
                detail = (
                    f"at level {row['level']:.0f} it takes {1 - 1 / ratio:.1%} less than "
                    f"{rival['scheme']} at level {rival['level']:.0f}"
                )
                yield _anomaly(row, LEVELS_INVERTED, ratio, detail)


def _outruns(row: Row, rival: Row, statistic: Statistic) -> bool:
    """A cost that varies by design has a median that jumps, so its mean must agree."""
    statistics: list[Statistic] = [statistic]
    if row["varies"] or rival["varies"]:
        statistics.append("mean")
    return row[statistic] > 0 and all(
        bounds(row, name).below(bounds(rival, name), SAME_WITHIN) for name in statistics
    )
