"""This run's speedups beside published ones."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.speedup.report.featured import largest_first
from pqcycles.features.speedup.report.published import Publication, matches
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, named_panels
from pqcycles.report.frames import by, pages, unique
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, View


def beside_published(view: View) -> Iterator[Plot]:
    for study, rows in matches(view):
        for name, own in pages(f"published.{study.name}", rows, setting=MOST_CASES):
            yield _draw(view, name, own, study)


def _draw(view: View, name: str, rows: pd.DataFrame, study: Publication) -> Plot:
    operations = largest_first(rows, "published")
    schemes = by(rows, "scheme")
    series = marks.series_of(unique(rows["setting"]))
    wide = len(schemes) > 1
    figure = new_figure(0.55 + len(operations) * marks.row_inches(len(series)), wide=wide)
    panels = named_panels(figure, operations, unique(rows["scheme"]))
    for axes, (_, own) in zip(panels, schemes, strict=True):
        theirs = own.drop_duplicates("operation")
        heights = marks.Series().heights(theirs["operation"], operations)
        axes.plot(theirs["published"], heights, "x", color=style.INK, ms=3.8, mew=0.6, zorder=5)
        marks.series_dots(axes, own, ("setting", series), ("operation", operations))
        marks.speedup_axis(axes, [*marks.reach(rows), *rows["published"]])
    named = {f"This run: {view.where(own)}": series[key] for key, own in by(rows, "setting")}
    published = (marks.marker_key("x", style.INK), f"{study.author}: {study.machine}")
    legend_above(figure, [published, *marks.dot_keys(named, rows)])
    label_below(figure, f"Speedup of {study.step} ({view.ratio_of(rows)}); higher is better")
    caption = f"This run beside the speedups that {study.author} published, on a log axis. "
    return Plot(name, caption + marks.about_intervals(rows), figure)
