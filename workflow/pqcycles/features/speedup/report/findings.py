"""Sentences that state findings. Each speaks of one machine and compiler, and of nothing else."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from pqcycles.analysis.quality import IMPORTED, estimated
from pqcycles.analysis.summary_rows import records
from pqcycles.report import caveats
from pqcycles.report.view import END_TO_END, Step, View, by, end_to_end, with_compilers
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util.numbers import TIMES, count, listed, percent, plural, ratio

_AS_REPORTED: dict[Any, str] = {1: "reported as cheaper", -1: "reported as dearer", 0: "equal"}
_VERDICTS: dict[Any, str] = {
    "faster": "faster",
    "slower": "slower",
    "same": f"the same within {SAME_WITHIN:.0%}",
    "unclear": "not clearly different",
}


def _named(row: "pd.Series[Any]") -> str:
    return f"{row['scheme']} {row['operation']}"


def _extremes(rows: pd.DataFrame, column: str) -> tuple["pd.Series[Any]", "pd.Series[Any]"]:
    ordered = rows.sort_values(column, kind="stable")
    return ordered.iloc[0], ordered.iloc[-1]


def _span(rows: pd.DataFrame, column: str = "speedup") -> str:
    low, high = (f"{ratio(r[column])}{TIMES} ({_named(r)})" for r in _extremes(rows, column))
    return f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"


def _verdicts(rows: pd.DataFrame) -> str:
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


def _noisy(rows: pd.DataFrame) -> str:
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


def step_finding(step: Step, rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", partial(_step, step), f"The speedup of {step}")


def _step(step: Step, rows: pd.DataFrame) -> str:
    gain = f" ({step.gain})" if step.gain else ""
    return (
        f"Against {step.baseline}, {step.variant}{gain} is {_verdicts(rows)}. "
        f"Its speedup {_span(rows)}.{_noisy(rows)}"
    )


def main_finding(step: Step, rows: pd.DataFrame) -> str:
    known = estimated(rows)
    whole = end_to_end(known)
    mixed = not whole.empty and not known["operation"].isin(END_TO_END).all()
    return step_finding(step, rows) + (f" End to end, the speedup {_span(whole)}." if mixed else "")


def cost_finding(view: View, rows: pd.DataFrame) -> str:
    return of_estimates(rows, "cost", partial(_costs, view), "The cost of a call")


def _costs(view: View, rows: pd.DataFrame) -> str:
    statistic = view.statistic_of(rows)
    column = {"least mean": "min_of_means"}.get(statistic, statistic)
    low, high = (
        f"{count(row[column])} {row['unit']} ({_named(row)}, {row['variant']})"
        for row in _extremes(rows, column)
    )
    span = f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"
    return f"The {statistic} cost of a call {span}.{_noisy(rows)}"


def polynomial_finding(rows: pd.DataFrame) -> str:
    """`rows` have each operation in two schemes or more of a `family`."""
    grouped = rows.groupby(["family", "operation"], sort=False)["speedup"]
    spreads = (grouped.max() / grouped.min() - 1).sort_values(kind="stable")
    family, operation = spreads.index[-1]
    return (
        "Of the operations on a single polynomial, the speedup differs most between parameter sets "
        f"for {operation} of {family}, by {percent(spreads.iloc[-1])}.{_noisy(rows)}"
    )


def mean_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "cost", _means, "The mean over the median")


def _means(rows: pd.DataFrame) -> str:
    rows = rows.assign(excess=rows["mean"] / rows["median"])
    return (
        f"The samples spread widely in {plural(len(rows), 'measurement')}, of "
        f"{listed(rows['operation'])}. There, the mean over the median {_span(rows, 'excess')}."
    )


def published_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", _published, "The difference from them")


def _published(rows: pd.DataFrame) -> str:
    rows = rows.assign(relative=rows["speedup"] / rows["published"])
    return (
        f"Over {plural(len(rows), 'comparison')}, this run's speedup divided by the published one "
        f"{_span(rows, 'relative')}.{_noisy(rows)}"
    )


def control_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", _control, "The control's difference")


def _control(rows: pd.DataFrame) -> str:
    _, worst = _extremes(rows.assign(off=(rows["speedup"] - 1).abs()), "off")
    return (
        f"Against the build that it copies, the control is {_verdicts(rows)}. The largest "
        f"difference is {percent(worst['off'])} ({_named(worst)}).{_noisy(rows)}"
    )
