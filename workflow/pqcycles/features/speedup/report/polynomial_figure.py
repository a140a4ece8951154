"""The operations on one polynomial, across parameter sets."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.ticker import FuncFormatter, MaxNLocator

from pqcycles.analysis.cost import combined_statistic
from pqcycles.features.speedup.report.featured import per_polynomial
from pqcycles.report import caveats, marks
from pqcycles.report.axes import label_below, legend_above, named_panels
from pqcycles.report.cost_wording import capitalised, statistic_name
from pqcycles.report.frames import by, unique
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, Step, View, case_pages
from pqcycles.util import numbers

_KEY = ["machine", "scheme", "compiler", "operation"]


def polynomial_operations(view: View) -> Iterator[Plot]:
    rows = per_polynomial(view).merge(view.costs[_KEY].drop_duplicates())
    if view.main_step and 0 < rows["scheme"].nunique() <= MOST_CASES:
        for name, own in case_pages("per-polynomial", rows):
            yield _draw(view, name, own, view.main_step)


def _draw(view: View, name: str, rows: pd.DataFrame, step: Step) -> Plot:
    operations = view.operations(rows)
    series = marks.series_of(unique(rows["case"]))
    costs = view.costs.drop(columns="case").merge(rows[[*_KEY, "case"]])
    costs = costs.assign(ci_low=costs["cost_ci_low"], ci_high=costs["cost_ci_high"])
    statistic = statistic_name(combined_statistic(costs["statistic"]))
    lower = f"{capitalised(statistic)} {rows['unit'].iloc[0]}; lower is better"
    panels = [
        (variant, lower, costs[costs["variant"] == variant], "cost")
        for variant in (step.baseline, step.variant)
    ] + [("Speedup", "Speedup; higher is better", rows, "speedup")]
    figure = new_figure(0.65 + len(operations) * (0.115 * len(series) + 0.05))
    every = named_panels(figure, operations, [title for title, *_ in panels])
    for axes, (_, label, shown, value) in zip(every, panels, strict=True):
        for case, own in by(shown, "case"):
            heights = series[case].heights(own["operation"], operations)
            marks.bars(axes, own, value, heights, series[case])
        room = 1.34 if caveats.any_bound(shown) else 1.24
        axes.set(xlim=(0, room * max(marks.reach(shown, value))), xlabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: numbers.compact(tick)))
    legend_above(figure, marks.bar_keys(series, rows))
    label_below(figure, view.where(rows))
    caption = (
        f"Operations on a single polynomial: their cost in {step.baseline} and in {step.variant}, "
        f"each on its own scale, and the speedup ({view.ratio_of(rows)}). "
        + marks.about_intervals(rows)
        + caveats.explained((caveats.AT_MOST, caveats.ON_A_BOUND) * caveats.any_bound(rows))
    )
    return Plot(name, caption, figure)
