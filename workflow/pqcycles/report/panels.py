"""Figures with a row for each scheme and a panel for each quantity."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.report import caveats, style
from pqcycles.report.axes import name_rows, shortened
from pqcycles.report.marks import Entry
from pqcycles.report.plot import new_figure

MOST_ROWS = 60
LEAST_ROWS = 3  # a table shows fewer as well
_ROW_INCHES = 0.15
_TALLEST_ROWS = 6.9

Point = tuple[float, float]


def scheme_panels(labels: Sequence[str], titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
    figure = new_figure(style.PAGE, 0.45 + min(_TALLEST_ROWS, _ROW_INCHES * len(labels)))
    panels = list(figure.subplots(1, len(titles), squeeze=False)[0])
    for panel, title in zip(panels, titles, strict=True):
        name_rows(panel, labels, named=panel is panels[0])
        panel.set_title(shortened(title))
    return figure, panels


def _look(series: int, hollow: bool) -> dict[str, object]:
    colour = style.PALETTE[series % len(style.PALETTE)]
    # One more step each time round the colours, so that a ninth series is not the first again.
    marker = style.MARKERS[(series + series // len(style.PALETTE)) % len(style.MARKERS)]
    return {
        "linestyle": "",
        "marker": marker,
        "markersize": 3.6,
        "markeredgewidth": 0.6,
        "color": colour,
        "markerfacecolor": "none" if hollow else colour,
        "zorder": 3,
    }


def dots(
    panel: Axes,
    points: Sequence[Point],
    series: int,
    *,
    hollow: bool = False,
    marker: str | MarkerStyle | None = None,
) -> None:
    if points:
        line = Line2D([x for x, _ in points], [y for _, y in points])
        line.update(
            _look(series, hollow) | ({"marker": marker, "markersize": 4.6} if marker else {})
        )
        panel.add_line(line)


def marked_dots(
    panel: Axes, points: Sequence[tuple[Row, Point]], series: int, bound: str | MarkerStyle
) -> None:
    """Hollow where the row is noisy, and with the marker `bound` where it is an upper bound."""
    for hollow in (False, True):
        own = [at for row, at in points if not is_bound(row) and is_noisy(row) == hollow]
        dots(panel, own, series, hollow=hollow)
    dots(panel, [at for row, at in points if is_bound(row)], series, hollow=True, marker=bound)


def caveat_keys(rows: Sequence[Row], bound: Entry) -> list[Entry]:
    noisy = [(hollow_key(), "noisy")] * caveats.any_noisy(rows)
    return noisy + [bound] * any(map(is_bound, rows))


def dot_key(series: int, *, hollow: bool = False) -> Artist:
    line = Line2D([], [])
    line.update(_look(series, hollow))
    return line


def hollow_key() -> Artist:
    key = dot_key(0, hollow=True)
    key.update({"color": style.GREY})
    return key
