"""Scales and labels that stay legible whatever the data and the names."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from pqcycles.report import fonts, style
from pqcycles.util import numbers
from pqcycles.wording.labels import Name, label

_CHARACTER = 0.6  # of the font's size, a little above the average width
_LONGEST_LABEL = 44


class Numbers(FuncFormatter):
    """Writes the ticks of an axis of numbers. Unlike names, some of them may be left out."""

    def __init__(self, show: Callable[[float], str] = numbers.compact) -> None:
        super().__init__(lambda value, _: show(value))


def shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    """Cuts out the middle, because the names of one family differ at their ends."""
    text = " ".join(text.split())
    half = (most - 1) // 2
    return text if len(text) <= most else f"{text[:half]}\N{HORIZONTAL ELLIPSIS}{text[-half:]}"


def tick_labels(names: Iterable[str], most: int = _LONGEST_LABEL) -> list[str]:
    """Labels each name, unless it is a label already."""
    return [shortened(name if isinstance(name, Name) else label(name), most) for name in names]


def text_inches(text: str, *, bold: bool = False) -> float:
    look = style.current()
    lines = text.split("\n")
    return max(fonts.ems(line, look.font, bold=bold) for line in lines) * look.font_size / 72


def wrapped(text: str, inches: float, *, bold: bool = False) -> str:
    for characters in range(
        int(1.7 * inches / (_CHARACTER * style.current().font_size / 72)), 8, -1
    ):
        lines = textwrap.fill(text, characters, break_on_hyphens=False)
        if text_inches(lines, bold=bold) <= inches:
            return lines
    return textwrap.fill(text, 8)


def label_inches(names: Iterable[str]) -> float:
    return max(map(text_inches, tick_labels(names)), default=0)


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
    axis.set_major_formatter(Numbers())
    axis.set_minor_locator(NullLocator())
    axis.grid(True)


def linear_axis(axes: Axes, show: Callable[[float], str] = numbers.compact, most: int = 5) -> None:
    """Round numbers along the bottom, with at most `most` steps between them."""
    axes.xaxis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(Numbers(show))


def name_rows(axes: Axes, names: Sequence[str], *, named: bool = True) -> None:
    """Rows 0, 1, 2... from the top, every other one shaded. Only the first panel is `named`."""
    axes.set_ylim(len(names) - 0.5, -0.5)
    shown = tick_labels(names) if named else []
    axes.set_yticks(range(len(shown)), shown)
    axes.tick_params(axis="y", length=0)
    rows = range(1, len(names), 2)
    corners = [[(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in rows]
    across = axes.get_yaxis_transform()
    stripes = PolyCollection(corners, transform=across, color=style.STRIPE, linewidth=0, zorder=0)
    axes.add_collection(stripes, autolim=False)
