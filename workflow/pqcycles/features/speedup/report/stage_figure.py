"""The cumulative speedup over the first variant, at each later one."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, named_panels, shortened
from pqcycles.report.frames import by, unique
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import View, case_pages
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
    look = style.current()
    most = max(1, int((look.tallest / look.stretch - _AROUND_THE_ROWS) / row_inches))
    for name, page in case_pages("stages", rows, case=_MOST_PANELS, operation=most):
        yield _draw(view, name, page, row_inches)


def _stage_name(view: View, variant: str) -> str:
    steps = [step for step in view.steps if step.variant == variant]
    return f"{variant} (+ {steps[0].gain})" if len(steps) == 1 and steps[0].gain else variant


def _draw(view: View, name: str, rows: pd.DataFrame, row_inches: float) -> Plot:
    operations, cases = view.operations(rows), by(rows, "case")
    present = unique(rows["variant"])
    series = marks.series_of([v for v in view.analysis.run.study.variants if v in present])
    baselines = unique(rows["baseline"])
    figure = new_figure(
        0.7 + len(operations) * row_inches, wide=marks.needs_page(operations, len(cases))
    )
    titles = [
        shortened(case) + f", over {numbers.listed(own['baseline'])}" * (len(baselines) > 1)
        for case, own in cases
    ]
    panels = named_panels(figure, operations, titles, wrap=True)
    for axes, (_, own) in zip(panels, cases, strict=True):
        marks.series_dots(axes, own, ("variant", series), ("operation", operations))
        marks.speedup_axis(axes, marks.reach(rows), most_ticks=6)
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
