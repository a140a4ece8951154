"""A grid of builds, each with its verdict and its cost."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from pqcycles.analysis.leaks import LEAK, NONE_FOUND, SUSPECTED, UNCHECKED, VERDICT
from pqcycles.analysis.rows import Row, each_row
from pqcycles.build.toolchains.pins import by_release
from pqcycles.features.constant_time.report.rows import checked_builds, fastest_builds
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_inches, tick_labels
from pqcycles.report.frames import by, figure_groups, first, pages, unique
from pqcycles.report.plot import Plot, explain, figure_width, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import labels

_WORDS = prose_of(__file__)
# Each verdict's fill and legend. They differ in greyscale too.
_LOOKS = {
    LEAK: ("#b2182b", "leak"),
    SUSPECTED: ("#f4b183", "suspected"),
    NONE_FOUND: ("#e3eef7", "none found"),
    UNCHECKED: ("white", "unchecked"),
}
_FILLS = [fill for fill, _ in _LOOKS.values()]
_SHADING = {"cmap": _FILLS, "vmin": 0, "vmax": len(_FILLS), "cbar": False, "linewidths": 1}
_CELL_INCHES, _ROW_INCHES, _MOST_ROWS = 0.31, 0.16, 45
_BUILD = ["scheme", "variant", "compiler"]


def grid_plots(view: View) -> Iterator[Plot]:
    for suffix, rows in figure_groups(checked_builds(view), "machine"):
        variants = [name for name in view.run.study.variants if name in set(rows["variant"])]
        by_compiler = rows["compiler"].nunique() > 1
        room = (figure_width(True) - label_inches(rows["compiler"])) / style.stretch()
        most = max(1, int(room / (_CELL_INCHES * len(variants)))) if by_compiler else _MOST_ROWS
        for name, page in pages(f"constant_time{suffix}", rows, scheme=most):
            yield Plot(name, _WORDS.caption(page), _draw(view, page, variants, by_compiler))


def _draw(view: View, rows: pd.DataFrame, variants: list[str], by_compiler: bool) -> Figure:
    down = "compiler" if by_compiler else "scheme"
    names = by_release(rows[down]) if by_compiler else unique(rows[down])
    best = fastest_builds(rows).dropna(subset="none_found_cost")
    framed = set(best[["scheme", "none_found_variant", "none_found_compiler"]].itertuples(False))
    rows = rows.assign(
        x=rows["variant"].map(variants.index),
        y=rows[down].map(names.index),
        shade=rows[VERDICT].map(list(_LOOKS).index),
        ink=rows[VERDICT].map({LEAK: "white", UNCHECKED: style.GREY}).fillna(style.INK),
        text=list(map(_cell, each_row(rows))),
        framed=[build in framed for build in rows[_BUILD].itertuples(False)],
    )
    parts = by(rows, "scheme") if by_compiler else [("", rows)]
    wide = by_compiler or len(variants) > 4
    figure = new_figure(0.35 + label_inches(variants) + _ROW_INCHES * len(names), wide=wide)
    panels = figure.subplots(1, len(parts), squeeze=False)[0]
    for panel, (scheme, own) in zip(panels, parts, strict=True):
        marks.cells(panel, own, (len(names), len(variants)), **_SHADING)
        _frame(panel, own)
        panel.set_xticks(np.arange(len(variants)) + 0.5, tick_labels(variants), rotation=90)
        if by_compiler:
            panel.set_title(labels(scheme, first(own, "operation")))
    panels[0].set_yticks(np.arange(len(names)) + 0.5, tick_labels(names))
    keys = [
        (Patch(facecolor=fill, edgecolor=style.GREY), text)
        for verdict, (fill, text) in _LOOKS.items()
        if verdict in set(rows[VERDICT])
    ]
    if framed:
        keys.append((Patch(fill=False, ec=style.INK, lw=1), "fastest with none found"))
    explain(figure, keys, f"{first(rows, 'unit')} per call, lower is better", view.where(rows))
    return figure


def _cell(row: Row) -> str:
    return caveats.mark(row, caveats.AT_MOST) + numbers.compact(row["cost"])


def _frame(panel: Axes, rows: pd.DataFrame) -> None:
    for row in each_row(pd.concat([rows[rows[VERDICT] == UNCHECKED], rows[rows["framed"]]])):
        frame = Rectangle((row["x"], row["y"]), 1, 1, fill=False, clip_on=False)
        frame.set(**{"ec": style.INK, "lw": 1} if row["framed"] else {"ec": style.FAINT})
        panel.add_patch(frame)
