"""Adjusts a finished figure to the author's width and font size."""

from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from pqcycles.report.axes import Numbers, text_inches, wrapped

_OVERHANG = 0.08  # inches, by which a title may be wider than its panel


def finish(figure: Figure) -> None:
    """Also freezes the layout, so that it is not calculated again for each format."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if not axis.label.get_text():
            axis.set_label_coords(0.5, 0.5)  # or each drawing measures every tick to place it
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        if sum(map(_wrap_titles, figure.axes)):
            engine.execute(figure)
        figure.set_layout_engine(None)
    for axes in figure.axes:
        _thin_ticks(axes)


def _wrap_titles(axes: Axes) -> int:
    """Returns how many were too wide."""
    room = axes.bbox.width / axes.figure.dpi
    count = 0
    for text, bold in ((axes.title, True), (axes.xaxis.label, False)):
        if text_inches(words := text.get_text(), bold=bold) > room + _OVERHANG:
            text.set_text(wrapped(words, room, bold=bold))
            count += 1
    return count


def _thin_ticks(axes: Axes) -> None:
    """Leaves out every other number along the bottom, for as long as they would touch."""
    if not isinstance(formatter := axes.xaxis.get_major_formatter(), Numbers):
        return
    low, high = sorted(axes.get_xlim())
    ticks = [tick for tick in axes.get_xticks() if low <= tick <= high]
    labels = formatter.format_ticks(ticks)
    marks = [
        (axes.get_xaxis_transform().transform((tick, 0))[0] / axes.figure.dpi, text_inches(label))
        for tick, label in zip(ticks, labels, strict=True)
    ]
    step = 1
    while any(
        abs(right - left) < (one + other) / 2 + 0.02
        for (left, one), (right, other) in pairwise(marks[::step])
    ):
        step += 1
    if step > 1:
        axes.xaxis.set_major_locator(FixedLocator(ticks[::step]))
