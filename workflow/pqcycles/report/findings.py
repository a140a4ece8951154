"""What the findings of every feature share."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pqcycles.analysis.quality import IMPORTED, estimated
from pqcycles.analysis.summary_rows import records
from pqcycles.report import caveats
from pqcycles.report.view import by, with_compilers
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util.numbers import listed


def arm_name(row: "pd.Series[Any]") -> str:
    return f"{row['scheme']} {row['operation']}"


def extremes(rows: pd.DataFrame, column: str) -> tuple["pd.Series[Any]", "pd.Series[Any]"]:
    ordered = rows.sort_values(column, kind="stable")
    return ordered.iloc[0], ordered.iloc[-1]


def noise_note(rows: pd.DataFrame) -> str:
    noisy = int((rows["quality"] == "noisy").sum())
    if not noisy:
        return ""
    which = (
        "This rests"
        if noisy == len(rows)
        else f"Of the {len(rows):,}, {noisy:,} rest{'s' * (noisy == 1)}"
    )
    return f" {which} on noisy measurements."


def of_estimates(
    rows: pd.DataFrame, noun: str, finding: Callable[[pd.DataFrame], str], subject: str
) -> str:
    """The finding of those rows that are estimates, and what it leaves out."""
    if (known := estimated(rows)).empty:
        return (
            f"{subject} could not be estimated: the machine was so noisy that every {noun} rests "
            "on an upper bound."
        )
    return finding(known) + caveats.left_out(records(rows), noun)


def each_setting(rows: pd.DataFrame, finding: Callable[[pd.DataFrame], str]) -> list[str]:
    """A paragraph for each, which names it if the run has several."""
    return [
        f"On {own['machine'].iloc[0]}{with_compilers(own)}: " * bool(setting) + finding(own)
        for setting, own in by(rows, "setting")
    ]


_AS_REPORTED: dict[Any, str] = {1: "reported as cheaper", -1: "reported as dearer", 0: "equal"}


_VERDICTS: dict[Any, str] = {
    "faster": "faster",
    "slower": "slower",
    "same": f"the same within {SAME_WITHIN:.0%}",
    "unclear": "not clearly different",
}


def verdict_tally(rows: pd.DataFrame) -> str:
    counts, wording = rows["verdict"].value_counts(), _VERDICTS
    if (rows["quality"] == IMPORTED).all():
        counts = ((rows["speedup"] > 1).astype(int) - (rows["speedup"] < 1)).value_counts()
        wording = _AS_REPORTED
    found = [(words, counts[verdict]) for verdict, words in wording.items() if verdict in counts]
    if len(found) == 1:
        every = {1: "the one comparison", 2: "both comparisons"}
        return f"{found[0][0]} in {every.get(len(rows), f'all {len(rows):,} comparisons')}"
    (words, number), *others = found
    parts = [f"{words} in {number:,} of {len(rows):,} comparisons"]
    return listed(parts + [f"{words} in {number:,}" for words, number in others])
