"""The cumulative speedup over the first variant, at each later one."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.report import marks, style
from pqcycles.report.axes import (
    label_below,
    legend_above,
    name_rows,
    panel_inches,
    shortened,
    wrapped,
)
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import View, by, pages, sheets, unique
from pqcycles.util import numbers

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
    most = max(1, int((style.TALLEST / style.STRETCH - _AROUND_THE_ROWS) / row_inches))
    for sheet, own in sheets("stages", rows):
        for part, some in pages(sheet, own, "case", _MOST_PANELS):
            for name, page in pages(part, some, "operation", most):
                yield _draw(view, name, page, row_inches)


def _stage_name(view: View, variant: str) -> str:
    steps = [step for step in view.steps if step.variant == variant]
    return f"{variant} (+ {steps[0].gain})" if len(steps) == 1 and steps[0].gain else variant


def _draw(view: View, name: str, rows: pd.DataFrame, row_inches: float) -> Plot:
    operations, cases = view.operations(rows), by(rows, "case")
    present = unique(rows["variant"])
    series = marks.series_of([v for v in view.analysis.run.study.variants if v in present])
    baselines = unique(rows["baseline"])
    width = style.PAGE if len(cases) > 1 else marks.width_for(operations)
    figure = new_figure(width, 0.7 + len(operations) * row_inches)
    panels = figure.subplots(1, len(cases), squeeze=False)[0]
    room = panel_inches(figure, operations, len(cases))
    for axes, (case, own) in zip(panels, cases, strict=True):
        for variant, stage in by(own, "variant"):
            heights = series[variant].heights(stage["operation"], operations)
            marks.dots(axes, stage, heights, series[variant])
        marks.speedup_axis(axes, marks.reach(rows), most_ticks=6)
        name_rows(axes, operations, named=axes is panels[0])
        over = f", over {numbers.listed(own['baseline'])}" if len(baselines) > 1 else ""
        axes.set_title(wrapped(shortened(case) + over, room, bold=True))
    keys = {_stage_name(view, variant): one for variant, one in series.items()}
    legend_above(figure, marks.dot_keys(keys, rows))
    baseline = baselines[0] if len(baselines) == 1 else "each panel's baseline"
    label_below(
        figure,
        f"Cumulative speedup over {baseline} ({view.ratio_of(rows)}); higher is better",
        view.where(rows),
    )
    caption = (
        f"Speedup over {baseline} at each stage. On this log axis, the distance from one stage to "
        f"the next is that step's factor. {marks.about_intervals(rows)}"
    )
    return Plot(name, caption, figure)
