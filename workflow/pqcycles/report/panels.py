"""Figures whose panels share named rows."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqcycles.report import marks, style
from pqcycles.report.axes import label_inches, log_axis, name_rows, shortened
from pqcycles.report.frames import by, in_order
from pqcycles.report.plot import new_figure
from pqcycles.wording.labels import label

Parts = Sequence[tuple[str, pd.DataFrame]]  # each panel's title and rows
Panels = list[tuple[Axes, pd.DataFrame]]

MOST_ROWS = 60
LEAST_ROWS = 3  # with fewer, a table is as clear
_ROW_INCHES = 0.15
_TALLEST_ROWS = 6.9
_LABELS_SHARE = 0.375  # of a column, at most


def row_inches(series: int, least: float = _ROW_INCHES) -> float:
    """The height of a row of dots."""
    return max(least, 0.055 * series + 0.03)


def panel_per(rows: pd.DataFrame, column: str, order: Iterable[str] = ()) -> Parts:
    return [(shortened(label(key)), own) for key, own in by(in_order(rows, column, order), column)]


def row_panels(
    parts: Parts,
    column: str,
    order: Sequence[str],
    height: float = 0,
    *,
    names: Sequence[str] = (),
    across: int = 0,
    narrow: bool = False,
) -> tuple[Figure, Panels]:
    """Panels with a row for each value of `column` in `order`, and the rows of each with their places.

    `names` are shown instead of those values. Panels wrap after `across`. A `narrow` figure takes
    one column of the page if it fits.
    """
    names, across = names or order, across or len(parts)
    fits = across == 1 and label_inches(names) <= _LABELS_SHARE * style.current().column_width
    height = height or 0.5 + min(_TALLEST_ROWS, _ROW_INCHES * len(order))
    figure, panels = new_figure(height, wide=not (narrow and fits)), []
    for number, (title, rows) in enumerate(parts):
        axes = figure.add_subplot(math.ceil(len(parts) / across), across, number + 1, title=title)
        name_rows(axes, names, named=number % across == 0)
        panels.append((axes, marks.in_rows(rows, column, order)))
    return figure, panels


def draw_speedups(panels: Panels, shown: Iterable[float] = (), most_ticks: int = 7) -> None:
    """Dots with their intervals, on equal log axes that also hold 1 and `shown`."""
    values = [1, *shown, *(value for _, rows in panels for value in marks.reach(rows))]
    for axes, rows in panels:
        marks.dots(axes, rows)
        marks.whiskers(axes, rows)
        log_axis(axes, "x", values, most_ticks)
        marks.no_change(axes)
