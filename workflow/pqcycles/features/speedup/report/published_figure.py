"""This run's speedups beside published ones."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.speedup.report.published import Publication, matches
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, name_rows
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, View, by, pages, unique


def beside_published(view: View) -> Iterator[Plot]:
    for study, rows in matches(view):
        for name, own in pages(f"published.{study.name}", rows, "setting", MOST_CASES):
            yield _draw(view, name, own, study)


def _draw(view: View, name: str, rows: pd.DataFrame, study: Publication) -> Plot:
    best = rows.groupby("operation", sort=False)["published"].max()
    operations = list(best.sort_values(ascending=False, kind="stable").index)
    schemes = by(rows, "scheme")
    series = marks.series_of(unique(rows["setting"]))
    width = style.PAGE if len(schemes) > 1 else style.COLUMN
    figure = new_figure(width, 0.55 + len(operations) * max(0.15, 0.055 * len(series) + 0.03))
    panels = figure.subplots(1, len(schemes), squeeze=False)[0]
    for axes, (scheme, own) in zip(panels, schemes, strict=True):
        theirs = own.drop_duplicates("operation")
        heights = marks.Series().heights(theirs["operation"], operations)
        axes.plot(theirs["published"], heights, "x", color=style.INK, ms=3.8, mew=0.6, zorder=5)
        for setting, ours in by(own, "setting"):
            heights = series[setting].heights(ours["operation"], operations)
            marks.dots(axes, ours, heights, series[setting])
        marks.speedup_axis(axes, [*marks.reach(rows), *rows["published"]])
        name_rows(axes, operations, named=axes is panels[0])
        axes.set_title(scheme)
    named = {f"This run: {view.where(own)}": series[key] for key, own in by(rows, "setting")}
    published = (marks.marker_key("x", style.INK), f"{study.author}: {study.machine}")
    legend_above(figure, [published, *marks.dot_keys(named, rows)])
    label_below(figure, f"Speedup of {study.step} ({view.ratio_of(rows)}); higher is better")
    caption = f"This run beside the speedups that {study.author} published, on a log axis. "
    return Plot(name, caption + marks.about_intervals(rows), figure)
