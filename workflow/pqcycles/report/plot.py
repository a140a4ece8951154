"""A finished figure, and its files."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pqcycles.report import style
from pqcycles.report.finish import finish

_LAYOUT_DPI = 200
_LEGEND_AND_LABEL = 0.5  # inches, by which a figure grows later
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
    return style.current().page if wide else style.current().column


def new_figure(height: float, *, wide: bool = True) -> Figure:
    """As wide as the page, or else as a column. `height` is for the default font size."""
    width, height = figure_width(wide), height * style.current().stretch
    height = max(min(height, style.current().tallest - _LEGEND_AND_LABEL), _TIGHTEST * height)
    figure = Figure(figsize=(width, height), dpi=_LAYOUT_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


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
