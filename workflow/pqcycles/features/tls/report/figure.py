"""Each side's cost in each library, and the bytes of the server's first flight."""

from collections.abc import Iterable, Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.features.tls.cases import SIDES
from pqcycles.features.tls.report.setting import WINDOW_BYTES, WINDOW_SEGMENTS, Setting, settings
from pqcycles.report import marks, style
from pqcycles.report.axes import log_axis
from pqcycles.report.frames import pages, unique, where
from pqcycles.report.panels import row_inches, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View

_WORDS = prose_of(__file__, WINDOW_SEGMENTS=WINDOW_SEGMENTS)
_MOST_HANDSHAKES = 20


def tls_plots(view: View) -> Iterator[Plot]:
    for setting in settings(view):
        every = marks.in_series(setting.rows, "library", setting.libraries)
        for name, rows in pages(f"tls{setting.suffix}", every, handshake=_MOST_HANDSHAKES):
            caption = f"{_WORDS.caption(rows)} {marks.about_intervals(rows)}"
            yield Plot(name, caption, _draw(setting, rows, marks.reach(every, "cost")))


def _draw(setting: Setting, rows: pd.DataFrame, reach: Iterable[float]) -> Figure:
    sides = [side for side in SIDES if side in set(rows["side"])]
    parts = [(f"{side}, {setting.unit}", where(rows, side=side)) for side in sides]
    if "server" in sides:  # bytes are exact, whatever the noise
        sent = where(rows, side="server").assign(quality="ok", upper_bound=False)
        parts.append(("server's first flight, bytes", sent))
    order = unique(rows["handshake"])
    height = 0.5 + len(order) * row_inches(len(setting.libraries))
    figure, panels = row_panels(parts, "handshake", order, height)
    for axes, own in panels[: len(sides)]:
        log_axis(axes, "x", reach, most_ticks=5)
        marks.dots(axes, own, "cost", bound=marks.COST_BOUND)
        marks.whiskers(axes, own, "cost")
    for axes, own in panels[len(sides) :]:
        log_axis(axes, "x", [*own["first_flight_bytes"], WINDOW_BYTES], most_ticks=5)
        marks.dots(axes, own, "first_flight_bytes")
        axes.axvline(WINDOW_BYTES, color=style.GREY, linewidth=0.6, linestyle=(0, (3, 2)))
    keys = marks.dot_keys(rows, marks.COST_BOUND)
    explain(figure, keys, "Per handshake; lower is better", setting.view.where(rows))
    return figure
