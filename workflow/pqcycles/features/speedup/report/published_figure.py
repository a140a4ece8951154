"""This run's speedups beside published ones."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.speedup.report.featured import largest_first
from pqcycles.features.speedup.report.published import Publication, matches
from pqcycles.report import marks, style
from pqcycles.report.frames import by, pages
from pqcycles.report.panels import draw_speedups, panel_per, row_inches, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import MOST_CASES, View


def beside_published(view: View) -> Iterator[Plot]:
    for study, rows in matches(view):
        for name, own in pages(f"published.{study.name}", rows, setting=MOST_CASES):
            yield _draw(view, name, own, study)


def _draw(view: View, name: str, rows: pd.DataFrame, study: Publication) -> Plot:
    operations = largest_first(rows, "published")
    ours = {setting: f"This run: {view.where(own)}" for setting, own in by(rows, "setting")}
    rows = marks.in_series(rows, "setting", legend=lambda setting: ours[setting])
    height = 0.55 + len(operations) * row_inches(len(ours))
    parts = panel_per(rows, "scheme")
    figure, panels = row_panels(parts, "operation", operations, height, narrow=True)
    draw_speedups(panels, rows["published"])
    for axes, own in panels:
        theirs = own.drop_duplicates("operation")
        places = theirs["place"] - theirs["offset"]
        axes.plot(theirs["published"], places, "x", color=style.INK, ms=3.8, mew=0.6, zorder=5)
    published = (marks.marker_key("x"), f"{study.author}: {study.machine}")
    below = f"Speedup of {study.step} ({view.ratio_of(rows)}); higher is better"
    explain(figure, [published, *marks.dot_keys(rows)], below)
    caption = f"This run beside the speedups that {study.author} published, on a log axis. "
    return Plot(name, caption + marks.about_intervals(rows), figure)
