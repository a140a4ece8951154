"""Sentences that state findings. Each speaks of one machine and compiler, and of nothing else."""

from functools import partial

import pandas as pd

from pqcycles.analysis.quality import estimated
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.findings import arm_name, extremes, noise_note, of_estimates, verdict_tally
from pqcycles.report.view import Step, View, end_to_end
from pqcycles.util.numbers import TIMES, count, listed, percent, plural, ratio


def _span(rows: pd.DataFrame, column: str = "speedup") -> str:
    low, high = (f"{ratio(r[column])}{TIMES} ({arm_name(r)})" for r in extremes(rows, column))
    return f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"


def step_finding(step: Step, rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", partial(_step, step), f"The speedup of {step}")


def _step(step: Step, rows: pd.DataFrame) -> str:
    gain = f" ({step.gain})" if step.gain else ""
    return (
        f"Against {step.baseline}, {step.variant}{gain} is {verdict_tally(rows)}. "
        f"Its speedup {_span(rows)}.{noise_note(rows)}"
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
        f"{count(row[column])} {row['unit']} ({arm_name(row)}, {row['variant']})"
        for row in extremes(rows, column)
    )
    span = f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"
    return f"The {statistic} cost of a call {span}.{noise_note(rows)}"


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
        f"{listed(rows['operation'])}. There, the mean over the median {_span(rows, 'excess')}."
    )


def published_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", _published, "The difference from them")


def _published(rows: pd.DataFrame) -> str:
    rows = rows.assign(relative=rows["speedup"] / rows["published"])
    return (
        f"Over {plural(len(rows), 'comparison')}, this run's speedup divided by the published one "
        f"{_span(rows, 'relative')}.{noise_note(rows)}"
    )
