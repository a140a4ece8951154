"""Figures with one row per scheme and one panel per quantity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from pqcycles.analysis.quality import are_bounds, estimated
from pqcycles.report import caveats, style
from pqcycles.report.axes import named_panels, shortened
from pqcycles.report.marks import Entry, Series
from pqcycles.report.plot import new_figure

MOST_ROWS = 60
LEAST_ROWS = 3  # with fewer, a table is as clear
_ROW_INCHES = 0.15
_TALLEST_ROWS = 6.9


def scheme_panels(labels: Sequence[str], titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
    figure = new_figure(0.45 + min(_TALLEST_ROWS, _ROW_INCHES * len(labels)))
    panels = named_panels(figure, labels, titles)
    for panel, title in zip(panels, titles, strict=True):
        panel.set_title(shortened(title))
    return figure, panels


def placed(rows: pd.DataFrame, schemes: Sequence[str]) -> pd.DataFrame:
    """The rows of `schemes`, with each one's position in the column `y`."""
    shown = rows[rows["scheme"].isin(schemes)]
    return shown.assign(y=np.array([schemes.index(name) for name in shown["scheme"]], float))


def dot_key(series: int, *, hollow: bool = False) -> Line2D:
    look = Series(series)
    face = "none" if hollow else look.colour
    return Line2D([], [], ls="", marker=look.marker, ms=3.6, mew=0.6, color=look.colour, mfc=face)


def hollow_key() -> Line2D:
    key = dot_key(0, hollow=True)
    key.set_color(style.GREY)
    return key


def caveat_keys(rows: pd.DataFrame, bound: Entry) -> list[Entry]:
    return [(hollow_key(), "noisy")] * caveats.any_noisy(rows) + [bound] * caveats.any_bound(rows)


def dots(
    panel: Axes,
    rows: pd.DataFrame,
    x: str,
    series: int,
    *,
    hollow: bool = False,
    marker: str | MarkerStyle | None = None,
) -> None:
    """Draws the column `x` against the column `y`."""
    if not rows.empty:
        line = dot_key(series, hollow=hollow)
        line.set(data=(list(rows[x]), list(rows["y"])), zorder=3)
        if marker:
            line.set(marker=marker, markersize=4.6)
        panel.add_line(line)


def marked_dots(
    panel: Axes, rows: pd.DataFrame, x: str, series: int, bound: str | MarkerStyle
) -> None:
    """A noisy row is hollow, and an upper bound has the marker `bound`."""
    known = estimated(rows)
    noisy = known["quality"] == "noisy"
    dots(panel, known[~noisy], x, series)
    dots(panel, known[noisy], x, series, hollow=True)
    dots(panel, rows[are_bounds(rows)], x, series, hollow=True, marker=bound)
