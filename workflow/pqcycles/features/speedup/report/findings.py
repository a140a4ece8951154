"""Sentences that state findings. Each is about one machine and compiler."""

from functools import partial
from typing import Any

import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import each_row
from pqcycles.report.cost_wording import (
    cost_name,
)
from pqcycles.report.findings import noise_note, of_estimates, operation_name, span, verdict_tally
from pqcycles.report.frames import end_to_end, first
from pqcycles.report.view import Step
from pqcycles.util.numbers import count, listed, percent, plural


def _range(rows: pd.DataFrame, column: str = "speedup", **how: Any) -> str:
    return f"{'is' if len(rows) == 1 else 'ranges'} {span(rows, column, **how)}"


def step_finding(step: Step, rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", partial(_step, step), f"The speedup of {step}")


def _step(step: Step, rows: pd.DataFrame) -> str:
    gain = f" ({step.gain})" if step.gain else ""
    return (
        f"Against {step.baseline}, {step.variant}{gain} is {verdict_tally(rows)}. "
        f"Its speedup {_range(rows)}.{noise_note(rows)}"
    )


def main_finding(step: Step, rows: pd.DataFrame) -> str:
    known = estimated(rows)
    outer = end_to_end(known)
    if 0 < len(outer) < len(known):
        return f"{step_finding(step, rows)} End to end, the speedup {_range(outer)}."
    return step_finding(step, rows)


def cost_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "cost", _costs, "The cost of a call")


def _costs(rows: pd.DataFrame) -> str:
    costs = _range(
        rows,
        "cost",
        show=lambda cost: f"{count(cost)} {first(rows, 'unit')}",
        about=lambda row: f"{operation_name(row)}, {row['variant']}",
    )
    return f"The {cost_name(each_row(rows), 'cost of a call')} {costs}.{noise_note(rows)}"


def polynomial_finding(rows: pd.DataFrame) -> str:
    """`rows` have each operation in two schemes or more of a `family`."""
    grouped = rows.groupby(["family", "operation"], sort=False)["speedup"]
    spreads = (grouped.max() / grouped.min() - 1).sort_values(kind="stable")
    family, operation = spreads.index[-1]
    return (
        "Of the operations on a single polynomial, the speedup differs most between parameter sets "
        f"for {operation} of {family}, by {percent(spreads.iloc[-1])}.{noise_note(rows)}"
    )


def mean_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "cost", _means, "The mean over the median")


def _means(rows: pd.DataFrame) -> str:
    rows = rows.assign(excess=rows["mean"] / rows["median"])
    return (
        f"The samples spread widely in {plural(len(rows), 'measurement')}, of "
        f"{listed(rows['operation'])}. There, the mean over the median {_range(rows, 'excess')}."
    )
