"""Each side's cost in each library, and the bytes of the server's first flight."""

from collections.abc import Iterator

from pqcycles.features.tls.cases import SIDES
from pqcycles.features.tls.report.setting import WINDOW_BYTES, WINDOW_SEGMENTS, settings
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
            parts = [(f"{side}, {setting.unit}", where(rows, side=side)) for side in SIDES]
            sent = where(rows, side="server").assign(quality="ok", upper_bound=False)
            order = unique(rows["handshake"])
            height = 0.5 + len(order) * row_inches(len(setting.libraries))
            figure, (*costs, (axes, sent)) = row_panels(
                [*parts, ("server's first flight, bytes", sent)], "handshake", order, height
            )
            for panel, own in costs:
                log_axis(panel, "x", marks.reach(every, "cost"), most_ticks=5)
                marks.dots(panel, own, "cost", bound=marks.COST_BOUND)
                marks.whiskers(panel, own, "cost")
            log_axis(axes, "x", [*sent["first_flight_bytes"], WINDOW_BYTES], most_ticks=5)
            marks.dots(axes, sent, "first_flight_bytes")
            axes.axvline(WINDOW_BYTES, color=style.GREY, linewidth=0.6, linestyle=(0, (3, 2)))
            keys = marks.dot_keys(rows, marks.COST_BOUND)
            explain(figure, keys, "Per handshake; lower is better", view.where(rows))
            yield Plot(name, f"{_WORDS.caption(rows)} {marks.about_intervals(rows)}", figure)
