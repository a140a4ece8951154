"""A finished figure, and its files."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pqcycles.report import style
from pqcycles.report.axes import text_inches, wrapped
from pqcycles.report.finish import finish

_LAYOUT_DPI = 200
_LEGEND_AND_LABEL = 0.5  # inches, by which a figure grows later
_LINE = style.DEFAULT.font_size * 1.3 / 72  # inches
_TIGHTEST = 0.85  # of its height, to which a figure is squeezed to fit a page
# Dates and library versions would make equal figures differ.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
    "png": {"Software": None},
}


@dataclass(frozen=True)
class Plot:
    """Becomes figures/NAME.pdf, .svg and .png. The caption is plain text, for the paper."""

    name: str
    caption: str
    figure: Figure


def figure_width(wide: bool) -> float:
    return style.current().width if wide else style.current().column_width


def new_figure(height: float, *, wide: bool = True) -> Figure:
    """As wide as the page, or else as a column. `height` is for the default font size."""
    width, height = figure_width(wide), height * style.stretch()
    height = max(min(height, style.current().height - _LEGEND_AND_LABEL), _TIGHTEST * height)
    figure = Figure(figsize=(width, height), dpi=_LAYOUT_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def explain(figure: Figure, keys: Sequence[tuple[Artist, str]], *lines: str) -> None:
    """Adds a legend above the panels and `lines` below them, and makes the figure taller for both."""
    if keys:
        _legend_above(figure, keys)
    text = "\n".join(wrapped(line, figure.get_figwidth() - 0.1) for line in lines if line)
    figure.supxlabel(text, linespacing=1.3)
    _grow(figure, 0.05 + _LINE * (1 + text.count("\n")))


def _grow(figure: Figure, inches: float) -> None:
    figure.set_figheight(figure.get_figheight() + inches * style.stretch())


def _legend_above(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """In as few rows as fit."""
    width = figure.get_figwidth() - 0.1
    labels = [wrapped(text, width - 0.3) for _, text in entries]
    needs = [text_inches(text) + 0.28 * style.stretch() for text in labels]
    rows = next(
        rows
        for rows in range(1, len(needs) + 1)
        if rows == len(needs)
        or sum(max(needs[at : at + rows]) for at in range(0, len(needs), rows)) <= width
    )
    handles = [handle for handle, _ in entries]
    columns = math.ceil(len(entries) / rows)
    legend = figure.legend(handles, ["-"] * len(labels), loc="outside upper center", ncols=columns)
    for shown, text in zip(legend.get_texts(), labels, strict=True):
        shown.set_text(text)  # afterwards, since matplotlib hides a label that starts with _
    _grow(figure, 0.08 + _LINE * (1.2 * rows + sum(text.count("\n") for text in labels)))


def plot_files(plot: Plot, formats: Iterable[str] = tuple(_METADATA)) -> dict[str, bytes]:
    finish(plot.figure)
    files = {}
    for suffix in formats:
        content = io.BytesIO()
        plot.figure.savefig(
            content, format=suffix, dpi=style.current().dpi, metadata=_METADATA[suffix]
        )
        files[f"figures/{plot.name}.{suffix}"] = content.getvalue()
    return files
