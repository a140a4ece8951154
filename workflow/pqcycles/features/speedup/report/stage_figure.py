"""The cumulative speedup over the first variant, at each later one."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.report import marks, style
from pqcycles.report.axes import shortened
from pqcycles.report.frames import by, unique
from pqcycles.report.panels import draw_speedups, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import View, case_pages
from pqcycles.util import numbers
from pqcycles.wording.labels import label, phrase

_MOST_PANELS = 3
_AROUND_THE_ROWS = 1.6  # inches


def stages(view: View) -> Iterator[Plot]:
    if view.many or len(view.steps) < 2:
        return
    totals = view.factors[view.factors["factor"] == TOTAL]
    rows = view.speedups.merge(totals[["case", "operation", "baseline"]])
    if rows["variant"].nunique() < 2:
        return
    row_inches = 0.045 * rows["variant"].nunique() + 0.04
    look = style.current()
    most = max(1, int((look.height / style.stretch() - _AROUND_THE_ROWS) / row_inches))
    for name, page in case_pages("stages", rows, case=_MOST_PANELS, operation=most):
        yield _draw(view, name, page, row_inches)


def _stage_name(view: View, variant: str) -> str:
    steps = [step for step in view.steps if step.variant == variant]
    if len(steps) == 1 and steps[0].gain:
        return f"{label(variant)} (+ {steps[0].gain})"
    return label(variant)


def _draw(view: View, name: str, rows: pd.DataFrame, row_inches: float) -> Plot:
    operations, baselines = view.operations(rows), unique(rows["baseline"])
    variants = [v for v in view.run.study.variants if v in set(rows["variant"])]
    rows = marks.in_series(rows, "variant", variants, legend=partial(_stage_name, view))
    parts = []
    for case, own in by(rows, "case"):
        over = (
            f", over {numbers.listed(map(phrase, own['baseline']))}" if len(baselines) > 1 else ""
        )
        parts.append((shortened(label(case)) + over, own))
    height = 0.7 + len(operations) * row_inches
    figure, panels = row_panels(parts, "operation", operations, height, narrow=True)
    draw_speedups(panels, most_ticks=6)
    baseline = phrase(baselines[0]) if len(baselines) == 1 else "each panel's baseline"
    below = f"Cumulative speedup over {baseline} ({view.ratio_of(rows)}); higher is better"
    explain(figure, marks.dot_keys(rows), below, view.where(rows))
    caption = (
        f"Speedup over {baseline} at each stage. On this log axis, the distance from one stage to "
        f"the next is that step's factor. {marks.about_intervals(rows)}"
    )
    return Plot(name, caption, figure)
