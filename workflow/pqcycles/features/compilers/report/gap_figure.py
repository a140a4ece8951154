"""What each step saves of the first variant's cost."""

from collections.abc import Iterator
from itertools import pairwise

import pandas as pd

from pqcycles.analysis.quality import are_bounds
from pqcycles.features.compilers.report.gap import gaps
from pqcycles.report import marks
from pqcycles.report.axes import linear_axis
from pqcycles.report.frames import first, in_order, where
from pqcycles.report.panels import panel_per, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import View, case_pages
from pqcycles.util import numbers
from pqcycles.wording.labels import label, phrase

_MOST_PANELS = 3
_MOST_OPERATIONS = 18


def gap_plots(view: View) -> Iterator[Plot]:
    for gap, rows in gaps(view):
        if not view.many:
            for name, page in case_pages(gap, rows, case=_MOST_PANELS, operation=_MOST_OPERATIONS):
                yield _draw(view, name, page)


def _stages(view: View, baseline: str, last: str) -> dict[str, str]:
    """The legend of each timed variant after `baseline`, up to `last`."""
    run, timed = view.run, set(view.speedups["variant"])
    order = run.study.variants
    later = [v for v in order[order.index(baseline) + 1 : order.index(last) + 1] if v in timed]
    gains = {b: run.variants[b].gain_over.get(a) for a, b in pairwise([baseline, *later])}
    return {v: f"{label(v)} ({gain})" if gain else label(v) for v, gain in gains.items()}


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations = view.operations(rows)
    baseline, last = first(rows, "baseline"), first(rows, "variant")
    stages = _stages(view, baseline, last)
    steps = where(view.speedups, baseline=baseline).merge(rows[["case", "operation"]])
    steps = in_order(steps[steps["variant"].isin(list(stages))], "variant", stages)
    intervals = marks.about_intervals(steps)
    steps = marks.in_series(steps, "variant", list(stages), legend=lambda variant: stages[variant])
    steps[["share", "ci_low", "ci_high"]] = 1 / steps[["speedup", "ci_high", "ci_low"]]
    before = steps.groupby(["case", "operation"])[["share", "upper_bound"]].shift()
    steps = steps.assign(start=before["share"].fillna(1), from_bound=are_bounds(before))

    height = 0.5 + len(operations) * (0.06 * len(stages) + 0.04)
    parts = panel_per(steps, "case", rows["case"])
    figure, panels = row_panels(parts, "operation", operations, height, narrow=True)
    for axes, own in panels:
        # A bar that starts from an upper bound rests on it too.
        marks.bars(axes, own.assign(upper_bound=are_bounds(own) | own["from_bound"]), "share")
        marks.whiskers(axes, own, "share")
        marks.no_change(axes)
        axes.set_xlim(0, 1.04 * max([1, *marks.reach(steps, "share")]))
        linear_axis(axes, numbers.whole_percent, most=6)
        axes.xaxis.grid(True)
    below = f"Cost as a share of that of {phrase(baseline)}; lower is better"
    explain(figure, marks.bar_keys(steps), below, view.where(rows))
    caption = (
        f"From {phrase(baseline)} to {phrase(last)}. Each bar runs from the cost before a step to "
        "the cost after it, so its length is what that step saves, or adds. "
    )
    return Plot(name, caption + intervals, figure)
