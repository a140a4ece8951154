"""A grid of builds, each with its verdict and its cost."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from pqcycles.analysis.leaks import LEAK, NONE_FOUND, SUSPECTED, UNCHECKED, VERDICT
from pqcycles.analysis.rows import each_row
from pqcycles.build.toolchains.pins import by_release
from pqcycles.features.constant_time.report.rows import checked_builds, fastest_builds
from pqcycles.report import caveats, style
from pqcycles.report.axes import label_below, label_inches, legend_above, named_panels, shortened
from pqcycles.report.cost_wording import (
    cost_name,
)
from pqcycles.report.frames import by, figure_groups, first, pages, unique, where
from pqcycles.report.plot import Plot, figure_width, new_figure
from pqcycles.report.view import View
from pqcycles.util import numbers

# Each verdict's fill, text colour and legend. They differ in greyscale too.
_LOOKS = {
    LEAK: ("#b2182b", "white", "leak"),
    SUSPECTED: ("#f4b183", style.INK, "suspected"),
    NONE_FOUND: ("#e3eef7", style.INK, "none found"),
    UNCHECKED: ("white", style.GREY, "unchecked"),
}
_CELL_INCHES, _ROW_INCHES, _MOST_ROWS = 0.31, 0.16, 45


def grid_plots(view: View) -> Iterator[Plot]:
    for suffix, rows in figure_groups(checked_builds(view), "machine"):
        variants = [
            name for name in view.analysis.run.study.variants if name in set(rows["variant"])
        ]
        by_compiler = rows["compiler"].nunique() > 1
        room = (figure_width(True) - label_inches(rows["compiler"])) / style.current().stretch
        most = max(1, int(room / (_CELL_INCHES * len(variants)))) if by_compiler else _MOST_ROWS
        for name, page in pages(f"constant_time{suffix}", rows, scheme=most):
            costs = cost_name(each_row(page), first(page, "unit"))
            caption = (
                f"The verdict on each build, over all of its operations, on {view.where(page)}. A "
                f"cell gives the {costs} per call of "
                f"{numbers.listed(page['operation'])}; lower is better."
                + caveats.legend(page, caveats.AT_MOST)
            )
            yield Plot(name, caption, _draw(page, variants, by_compiler=by_compiler))


def _draw(rows: pd.DataFrame, variants: list[str], *, by_compiler: bool) -> Figure:
    down = "compiler" if by_compiler else "scheme"
    labels = by_release(rows[down]) if by_compiler else unique(rows[down])
    parts = by(rows, "scheme") if by_compiler else [("", rows)]
    wide = by_compiler or len(variants) > 4
    figure = new_figure(0.35 + label_inches(variants) + _ROW_INCHES * len(labels), wide=wide)
    titles = [f"{name} {first(own, 'operation')}" * bool(name) for name, own in parts]
    panels = named_panels(figure, labels, titles, wrap=True)
    best = fastest_builds(rows).dropna(subset="none_found_cost")
    framed = set(
        best[["scheme", "none_found_variant", "none_found_compiler"]].itertuples(False, None)
    )
    for panel, (_, own) in zip(panels, parts, strict=True):
        _cells(panel, own.assign(y=own[down].map(labels.index)), variants, framed)
    keys = [
        (Patch(facecolor=fill, edgecolor=style.GREY), text)
        for verdict, (fill, _, text) in _LOOKS.items()
        if not where(rows, **{VERDICT: verdict}).empty
    ]
    frame = Patch(facecolor="none", edgecolor=style.INK, linewidth=1)
    legend_above(figure, keys + [(frame, "fastest with none found")] * bool(framed))
    label_below(figure, f"{first(rows, 'unit')} per call, lower is better")
    return figure


def _cells(
    panel: Axes, rows: pd.DataFrame, variants: list[str], framed: set[tuple[str, ...]]
) -> None:
    panel.collections[0].remove()  # the shading of alternate rows
    panel.set_xlim(-0.5, len(variants) - 0.5)
    panel.set_xticks(range(len(variants)), [shortened(name) for name in variants], rotation=90)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    for row in each_row(rows):
        fill, ink, _ = _LOOKS[row[VERDICT]]
        x, is_framed = (
            variants.index(row["variant"]),
            (row["scheme"], row["variant"], row["compiler"]) in framed,
        )
        edge = {"edgecolor": style.INK, "linewidth": 1} if is_framed else {"edgecolor": style.FAINT}
        panel.add_patch(
            Rectangle((x - 0.47, row["y"] - 0.45), 0.94, 0.9, facecolor=fill, clip_on=False, **edge)
        )
        sign = caveats.mark(row, caveats.AT_MOST)
        text = sign + numbers.compact(row["cost"])
        size = style.current().small_font_size
        panel.text(x, row["y"], text, color=ink, fontsize=size, ha="center", va="center_baseline")
