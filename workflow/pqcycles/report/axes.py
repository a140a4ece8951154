"""Scales, labels and legends that stay legible whatever the data and the names."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from pqcycles.report import fonts, style
from pqcycles.util import numbers

# At the default font size, for which heights are calculated.
CHARACTER = style.DEFAULT.font_size * 0.6 / 72  # inches, a little above the average
LINE = style.DEFAULT.font_size * 1.3 / 72
_LONGEST_LABEL = 44


def shortened(label: str, most: int = _LONGEST_LABEL) -> str:
    """Cuts out the middle, because the names of one family differ at their ends."""
    label = " ".join(label.split())
    half = (most - 1) // 2
    return label if len(label) <= most else f"{label[:half]}\N{HORIZONTAL ELLIPSIS}{label[-half:]}"


def text_inches(text: str, *, bold: bool = False) -> float:
    look = style.current()
    lines = text.split("\n")
    return max(fonts.ems(line, look.font, bold=bold) for line in lines) * look.font_size / 72


def wrapped(text: str, inches: float, *, bold: bool = False) -> str:
    for characters in range(int(1.7 * inches / (CHARACTER * style.current().stretch)), 8, -1):
        lines = textwrap.fill(text, characters, break_on_hyphens=False)
        if text_inches(lines, bold=bold) <= inches:
            return lines
    return textwrap.fill(text, 8)


def fitted(text: str, inches: float) -> str:
    """A title, shortened to one line of that width."""
    options = (shortened(text, most) for most in range(len(text), 4, -1))
    return next((one for one in options if text_inches(one, bold=True) <= inches), text[:4])


def panel_inches(figure: Figure, row_labels: Iterable[str], panels: int) -> float:
    return (figure.get_figwidth() - label_inches(row_labels) - 0.15) / panels - 0.1


def label_inches(labels: Iterable[str]) -> float:
    return max((text_inches(shortened(label)) for label in labels), default=0)


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 2, 5), (1, 3), (1,)):
        ticks = [tick for p in powers for step in steps if low <= (tick := step * 10.0**p) <= high]
        if len(ticks) <= most:
            break
    if len(ticks) < 3 and high / low < 10:  # so short an axis is nearly linear
        even = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
        return [float(tick) for tick in even if low <= tick <= high]
    return ticks[:: math.ceil(len(ticks) / most)]


def log_axis(
    axes: Axes,
    which: Literal["x", "y"],
    values: Iterable[float],
    most_ticks: int = 7,
    margin: float = 0.06,
) -> None:
    """A logarithmic axis that holds `values`, with plain numbers and a grid."""
    shown = [value for value in values if 0 < value < math.inf] or [1]
    room = max((max(shown) / min(shown)) ** margin, 1.02)
    low, high = min(shown) / room, max(shown) * room
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(FixedLocator(_log_ticks(low, high, most_ticks)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: numbers.compact(value)))
    axis.set_minor_locator(NullLocator())
    axis.grid(True)


def name_rows(axes: Axes, labels: Sequence[str], *, named: bool = True) -> None:
    """Rows 0, 1, 2... from the top, every other one shaded. Only the first panel is `named`."""
    axes.set_ylim(len(labels) - 0.5, -0.5)
    shown = [shortened(label) for label in labels] if named else []
    axes.set_yticks(range(len(shown)), shown)
    axes.tick_params(axis="y", length=0)
    rows = range(1, len(labels), 2)
    corners = [[(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in rows]
    across = axes.get_yaxis_transform()
    stripes = PolyCollection(corners, transform=across, color=style.STRIPE, linewidth=0, zorder=0)
    axes.add_collection(stripes, autolim=False)


def named_panels(
    figure: Figure,
    labels: Sequence[str],
    titles: Sequence[str],
    *,
    wrap: bool = False,
    sharex: bool = False,
) -> list[Axes]:
    """Panels side by side, one per title, each with one row per label. A long title is shortened,
    unless `wrap` is set."""
    room = panel_inches(figure, labels, len(titles))
    panels = list(figure.subplots(1, len(titles), squeeze=False, sharex=sharex)[0])
    for panel, title in zip(panels, titles, strict=True):
        name_rows(panel, labels, named=panel is panels[0])
        panel.set_title(wrapped(title, room, bold=True) if wrap else fitted(title, room))
    return panels


def _grow(figure: Figure, inches: float) -> None:
    figure.set_figheight(figure.get_figheight() + inches * style.current().stretch)


def legend_above(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Adds a legend in as few rows as fit, and makes the figure taller to hold it."""
    if not entries:
        return
    width = figure.get_figwidth() - 0.1
    labels = [wrapped(label, width - 0.3) for _, label in entries]
    needs = [text_inches(label) + 0.28 * style.current().stretch for label in labels]
    rows = next(
        rows
        for rows in range(1, len(needs) + 1)
        if rows == len(needs)
        or sum(max(needs[at : at + rows]) for at in range(0, len(needs), rows)) <= width
    )
    handles = [handle for handle, _ in entries]
    columns = math.ceil(len(entries) / rows)
    legend = figure.legend(handles, ["-"] * len(labels), loc="outside upper center", ncols=columns)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # afterwards, since matplotlib hides a label that starts with _
    _grow(figure, 0.08 + LINE * (1.2 * rows + sum(label.count("\n") for label in labels)))


def label_below(figure: Figure, *lines: str) -> None:
    """Labels the horizontal axis of all panels, and makes the figure taller to hold the label.

    A second call adds lines.
    """
    text = "\n".join(wrapped(line, figure.get_figwidth() - 0.1) for line in lines if line)
    figure.supxlabel(f"{figure.get_supxlabel()}\n{text}".strip("\n"), linespacing=1.3)
    _grow(figure, 0.05 + LINE * (1 + text.count("\n")))
