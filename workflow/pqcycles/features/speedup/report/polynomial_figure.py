"""The operations on one polynomial, across parameter sets."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.cost import combined_statistic
from pqcycles.features.speedup.report.featured import per_polynomial
from pqcycles.report import caveats, marks
from pqcycles.report.axes import label_below, legend_above
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.frames import where
from pqcycles.report.panels import named_panels
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import MOST_CASES, Step, View, case_pages
from pqcycles.wording.labels import capitalised, label

_WORDS = prose_of(__file__, about_intervals=marks.about_intervals)
_KEY = ["machine", "scheme", "compiler", "operation"]


def polynomial_operations(view: View) -> Iterator[Plot]:
    rows = per_polynomial(view).merge(view.costs[_KEY].drop_duplicates())
    if view.main_step and 0 < rows["scheme"].nunique() <= MOST_CASES:
        for name, own in case_pages("per-polynomial", rows):
            yield _draw(view, name, own, view.main_step)


def _draw(view: View, name: str, rows: pd.DataFrame, step: Step) -> Plot:
    operations = view.operations(rows)
    rows = marks.in_rows(marks.in_series(rows, "case"), "operation", operations)
    costs = view.costs.merge(rows[[*_KEY, "colour", "place", "thickness"]])
    costs = costs.assign(ci_low=costs["cost_ci_low"], ci_high=costs["cost_ci_high"])
    statistic = statistic_name(combined_statistic(costs["statistic"]))
    lower = f"{capitalised(statistic)} {rows['unit'].iloc[0]}; lower is better"
    panels = [
        (label(variant), lower, where(costs, variant=variant), "cost")
        for variant in (step.baseline, step.variant)
    ] + [("Speedup", "Speedup; higher is better", rows, "speedup")]
    figure = new_figure(0.65 + len(operations) * (0.115 * rows["case"].nunique() + 0.05))
    every = named_panels(figure, operations, [title for title, *_ in panels])
    for axes, (_, below, shown, value) in zip(every, panels, strict=True):
        marks.valued_bars(axes, shown, value, room=1.36 if caveats.any_bound(shown) else 1.26)
        axes.set_xlabel(below)
    legend_above(figure, marks.bar_keys(rows))
    label_below(figure, view.where(rows))
    return Plot(name, _WORDS.caption(view, step, rows), figure)
