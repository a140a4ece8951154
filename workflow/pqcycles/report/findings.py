"""Phrases that the findings of several features share."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from pqcycles.analysis.quality import IMPORTED, estimated, is_noisy
from pqcycles.analysis.rows import Row
from pqcycles.report import caveats
from pqcycles.report.frames import by, extremes, first, unique, where
from pqcycles.report.view import with_compilers
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util import numbers
from pqcycles.util.numbers import times, whole_percent  # noqa: F401

_AS_REPORTED: dict[Any, str] = {1: "reported as faster", -1: "reported as slower", 0: "equal"}
_VERDICTS: dict[Any, str] = {
    "faster": "faster",
    "slower": "slower",
    "same": f"the same within {SAME_WITHIN:.0%}",
    "unclear": "not clearly different",
}


def operation_name(row: Row) -> str:
    return f"{row['scheme']} {row['operation']}"


def value_range(values: Iterable[float], show: Callable[[float], str]) -> str:
    """`1.2 to 3.4`, or one value if both ends look the same."""
    ordered = sorted(values)
    return " to ".join(unique([show(ordered[0]), show(ordered[-1])]))


def span(
    rows: pd.DataFrame,
    column: str,
    show: Callable[[float], str] = times,
    about: Callable[[Row], str] = operation_name,
) -> str:
    """`from 2.0 (A keygen) to 4.0 (B encaps)`, or the value of the only row."""
    low, high = (f"{show(row[column])} ({about(row)})" for row in extremes(rows, column))
    return low if len(rows) == 1 else f"from {low} to {high}"


def name_and_noise(column: str) -> Callable[[Row], str]:
    """Describes an end of a `span` by one column, and says if it is noisy."""
    return lambda row: f"{row[column]}{', noisy' * is_noisy(row)}"


def noise_note(rows: pd.DataFrame) -> str:
    noisy = len(where(rows, quality="noisy"))
    some = f"Of the {len(rows):,} results, {noisy:,} rest{'s' * (noisy == 1)}"
    return f" {'This rests' if noisy == len(rows) else some} on noisy measurements." * bool(noisy)


def of_estimates(
    rows: pd.DataFrame, noun: str, finding: Callable[[pd.DataFrame], str], subject: str
) -> str:
    """The finding for the rows that are estimates, and a count of the rows that are not."""
    if (known := estimated(rows)).empty:
        return (
            f"{subject} could not be estimated: the machine was so noisy that every {noun} rests "
            "on an upper bound."
        )
    return finding(known) + caveats.left_out(rows, noun)


def each_setting(rows: pd.DataFrame, finding: Callable[[pd.DataFrame], str]) -> list[str]:
    """One paragraph per machine and compiler, which names them if the run has several."""
    return [
        f"On {first(own, 'machine')}{with_compilers(own)}: " * bool(setting) + text
        for setting, own in by(rows, "setting")
        if (text := finding(own))
    ]


def verdict_tally(rows: pd.DataFrame) -> str:
    counts, phrases = rows["verdict"].value_counts(), _VERDICTS
    if (rows["quality"] == IMPORTED).all():
        counts = ((rows["speedup"] > 1).astype(int) - (rows["speedup"] < 1)).value_counts()
        phrases = _AS_REPORTED
    found = [(words, counts[verdict]) for verdict, words in phrases.items() if verdict in counts]
    if len(found) == 1:
        every = {1: "the one comparison", 2: "both comparisons"}
        return f"{found[0][0]} in {every.get(len(rows), f'all {len(rows):,} comparisons')}"
    (words, number), *others = found
    parts = [f"{words} in {number:,} of {len(rows):,} comparisons"]
    return numbers.listed(parts + [f"{words} in {number:,}" for words, number in others])
