"""Each step's gain, with one place along the axis for each release of a compiler."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from pqcycles.analysis.quality import estimated
from pqcycles.build.toolchains.pins import by_release, release
from pqcycles.features.compilers.report.releases import MOST_OPERATIONS, last_steps, sweeps_of
from pqcycles.report import marks
from pqcycles.report.axes import log_axis, tick_labels
from pqcycles.report.frames import first, pages
from pqcycles.report.plot import Plot, explain, new_figure
from pqcycles.report.view import View
from pqcycles.wording.labels import capitalised, label, phrase


def release_plots(view: View) -> Iterator[Plot]:
    if "compilers" not in view.tables or view.many:
        return
    for suffix, rows in sweeps_of(view):
        for name, page in pages(f"compilers{suffix}", rows, operation=MOST_OPERATIONS):
            if last_steps(view, page):
                yield _draw(view, name, page)


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    steps, compilers = last_steps(view, rows), by_release(rows["compiler"])
    rows = marks.in_series(rows, "operation", view.operations(rows), spread=0.4)
    rows = marks.in_rows(rows, "compiler", compilers).sort_values(["series", "place"])
    figure = new_figure(2.5, wide=len(steps) > 1 or len(compilers) > 10)
    panels = figure.subplots(1, len(steps), squeeze=False)[0]
    for axes, step in zip(panels, steps, strict=True):
        own = step.of(rows)
        _join_releases(axes, estimated(own))
        marks.dots(axes, own, "place", "speedup")
        marks.whiskers(axes, own, upright=True)
        log_axis(axes, "y", [1, *marks.reach(own)])
        marks.no_change(axes, upright=True)
        axes.set_xlim(-0.5, len(compilers) - 0.5)
        axes.set_xticks(range(len(compilers)), tick_labels(compilers, 20), rotation=90)
        axes.set_title(f"{capitalised(step.gain)} ({step})" if step.gain else str(step))
    panels[0].set_ylabel("Speedup")
    scheme, processor = first(rows, "scheme"), view.processor(first(rows, "machine"))
    below = f"{label(scheme)} on {processor}; {view.ratio_of(rows)}; higher is better"
    explain(figure, marks.dot_keys(rows), below)
    caption = (
        f"The gain of each step for {phrase(scheme)}, by compiler. Both builds of a speedup come "
        "from the compiler named below it. The dashed line marks no change. "
    )
    return Plot(name, caption + marks.about_intervals(rows), figure)


def _join_releases(axes: Axes, rows: pd.DataFrame) -> None:
    """A line ends with its family of compilers, or where a build failed."""
    family = rows["compiler"].map(lambda compiler: release(compiler)[0])
    starts = (family != family.shift()) | (rows["place"].diff().round() != 1)
    marks.lines(axes, rows, "place", "speedup", units=starts.cumsum().to_numpy())
