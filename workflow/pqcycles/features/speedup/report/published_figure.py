"""This run's speedups beside published ones."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pqcycles.features.speedup.report.featured import largest_first
from pqcycles.features.speedup.report.published import Publication, matches
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above
from pqcycles.report.frames import by, pages, unique, where
from pqcycles.report.panels import named_panels, row_inches
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, View
from pqcycles.wording.labels import label


def beside_published(view: View) -> Iterator[Plot]:
    for study, rows in matches(view):
        for name, own in pages(f"published.{study.name}", rows, setting=MOST_CASES):
            yield _draw(view, name, own, study)


def _draw(view: View, name: str, rows: pd.DataFrame, study: Publication) -> Plot:
    operations, schemes = largest_first(rows, "published"), unique(rows["scheme"])
    ours = {setting: f"This run: {view.where(own)}" for setting, own in by(rows, "setting")}
    rows = marks.in_series(rows, "setting", legend=lambda setting: ours[setting])
    rows = marks.in_rows(rows, "operation", operations)
    figure = new_figure(0.55 + len(operations) * row_inches(len(ours)), wide=len(schemes) > 1)
    panels = named_panels(figure, operations, list(map(label, schemes)))
    for axes, scheme in zip(panels, schemes, strict=True):
        own = where(rows, scheme=scheme)
        theirs = own.drop_duplicates("operation")
        places = theirs["place"] - theirs["offset"]
        axes.plot(theirs["published"], places, "x", color=style.INK, ms=3.8, mew=0.6, zorder=5)
        marks.speedups(axes, own, np.append(marks.reach(rows), rows["published"]))
    published = (marks.marker_key("x"), f"{study.author}: {study.machine}")
    legend_above(figure, [published, *marks.dot_keys(rows)])
    label_below(figure, f"Speedup of {study.step} ({view.ratio_of(rows)}); higher is better")
    caption = f"This run beside the speedups that {study.author} published, on a log axis. "
    return Plot(name, caption + marks.about_intervals(rows), figure)
