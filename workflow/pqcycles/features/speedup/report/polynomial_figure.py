"""The operations on one polynomial, across parameter sets."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.cost import combined_statistic
from pqcycles.features.speedup.report.featured import per_polynomial
from pqcycles.report import caveats, marks
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.frames import where
from pqcycles.report.panels import row_panels
from pqcycles.report.plot import Plot, explain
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
    operations, rows = view.operations(rows), marks.in_series(rows, "case")
    costs = view.costs.merge(rows[[*_KEY, "colour", "offset", "thickness"]])
    costs = costs.assign(ci_low=costs["cost_ci_low"], ci_high=costs["cost_ci_high"])
    statistic = statistic_name(combined_statistic(costs["statistic"]))
    lower = f"{capitalised(statistic)} {rows['unit'].iloc[0]}; lower is better"
    parts = [(label(v), where(costs, variant=v)) for v in (step.baseline, step.variant)]
    height = 0.65 + len(operations) * (0.115 * rows["case"].nunique() + 0.05)
    figure, panels = row_panels([*parts, ("Speedup", rows)], "operation", operations, height)
    for (axes, own), value in zip(panels, ("cost", "cost", "speedup"), strict=True):
        marks.valued_bars(axes, own, value, room=1.36 if caveats.any_bound(own) else 1.26)
        axes.set_xlabel(lower if value == "cost" else "Speedup; higher is better")
    explain(figure, marks.bar_keys(rows), view.where(rows))
    return Plot(name, _WORDS.caption(view, step, rows), figure)
