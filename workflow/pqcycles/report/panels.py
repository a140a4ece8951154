"""Figures with named rows, and one panel per quantity."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqcycles.report import style
from pqcycles.report.axes import fitted, label_inches, name_rows, panel_inches, wrapped
from pqcycles.report.plot import new_figure

MOST_ROWS = 60
LEAST_ROWS = 3  # with fewer, a table is as clear
_ROW_INCHES = 0.15
_TALLEST_ROWS = 6.9
_LABELS_SHARE = 0.375  # of a column, at most


def needs_page(names: Sequence[str], panels: int = 1) -> bool:
    """Whether a column is too narrow for the panels and the names of their rows."""
    return panels > 1 or label_inches(names) > _LABELS_SHARE * style.current().column


def row_inches(series: int, least: float = _ROW_INCHES) -> float:
    """The height of a row of dots."""
    return max(least, 0.055 * series + 0.03)


def named_panels(
    figure: Figure,
    names: Sequence[str],
    titles: Sequence[str],
    *,
    wrap: bool = False,
    sharex: bool = False,
) -> list[Axes]:
    """Panels side by side, one per title, each with one row per name. A long title is shortened,
    unless `wrap` is set."""
    room = panel_inches(figure, names, len(titles))
    panels = list(figure.subplots(1, len(titles), squeeze=False, sharex=sharex)[0])
    for panel, title in zip(panels, titles, strict=True):
        name_rows(panel, names, named=panel is panels[0])
        panel.set_title(wrapped(title, room, bold=True) if wrap else fitted(title, room))
    return panels


def scheme_panels(names: Sequence[str], titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
    figure = new_figure(0.5 + min(_TALLEST_ROWS, _ROW_INCHES * len(names)))
    return figure, named_panels(figure, names, titles, wrap=True)
