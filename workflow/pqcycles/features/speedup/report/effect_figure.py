"""A heat map of Cliff's delta."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns

from pqcycles.analysis.quality import AnyRow, are_bounds
from pqcycles.analysis.rows import each_row
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_inches, shortened, text_inches, tick_labels
from pqcycles.report.frames import outermost, pages, unique
from pqcycles.report.plot import Plot, explain, figure_width, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View, case_pages

_WORDS = prose_of(__file__)
_MOST_ROWS = 38
_NO_COLOUR = -2  # below the scale, for a value that is no estimate
_SLANTED: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}


def effect_sizes(view: View) -> Iterator[Plot]:
    if view.main["cliffs_delta"].isna().all():
        return
    if view.many:
        rows = outermost(view.main)
        parts = [("cliffs-delta", rows.assign(step="", row=rows["case"]))]
    else:
        steps = [step.of(view.speedups).assign(step=str(step)) for step in view.steps]
        rows = pd.concat([*steps, view.control.assign(step="control over original")])
        parts = [
            (name, own.assign(row=own["step"] + "\n" + own["case"]))
            for name, own in case_pages("cliffs-delta", rows)
        ]
    for part, own in parts:
        most = max(1, int((style.current().width - _label_room(own)) / _cell_inches()))
        for name, page in pages(part, own, operation=most, row=_MOST_ROWS):
            yield _draw(view, name, page)


def _cell_inches() -> float:
    return 0.9 * text_inches(_cell({"cliffs_delta": -0.88, "quality": "noisy"}))


def _label_room(rows: pd.DataFrame) -> float:
    return label_inches(rows["case"]) + 0.65


def _cell(row: AnyRow) -> str:
    delta = row["cliffs_delta"]
    # Only a complete separation may read as 1.
    shown = delta if abs(delta) == 1 else max(-0.99, min(0.99, round(delta, 2))) + 0
    return f"{shown:.2f}".replace("-", "\N{MINUS SIGN}") + caveats.mark(row)


def _fitted(text: str, inches: float) -> str:
    """A heading, shortened to one line of that width."""
    options = (shortened(text, most) for most in range(len(text), 4, -1))
    return next((one for one in options if text_inches(one, bold=True) <= inches), text[:4])


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations = view.operations(rows)
    lines: list[tuple[str, str]] = []  # a step's own line has no case, and holds its name
    for step in unique(rows["step"]):
        if step:
            lines.append((step, ""))
        lines += [(step, case) for case in unique(rows[rows["step"] == step]["case"])]
    cells = rows.assign(
        y=list(map(lines.index, zip(rows["step"], rows["case"], strict=True))),
        x=list(map(operations.index, rows["operation"])),
        text=list(map(_cell, each_row(rows))),
        shade=rows["cliffs_delta"].mask(are_bounds(rows), _NO_COLOUR),
    ).dropna(subset="cliffs_delta")
    cells["ink"] = np.where(cells["shade"].abs().between(0.7, 1, "right"), "white", style.INK)
    headings = (text_inches(step, bold=True) for step, _ in lines)
    wide = (
        _label_room(rows) + max(_cell_inches() * len(operations), *headings)
        > style.current().column_width
    )
    width = figure_width(wide)
    upright = label_inches(operations) < (width - _label_room(rows)) / len(operations)
    below = 0.2 if upright else 0.15 + 0.5 * label_inches(operations)
    figure = new_figure(below + max(0.8, 0.145 * len(lines)), wide=wide)
    axes = figure.subplots()
    scale = {"ticks": [-1, 0, 1], "fraction": 0.1 / width, "aspect": 20, "pad": 0.02}
    shades = sns.color_palette(style.DIVERGING, as_cmap=True).with_extremes(under="white")
    colours = {"cmap": shades, "vmin": -1, "vmax": 1, "cbar_kws": scale}
    marks.cells(axes, cells, (len(lines), len(operations)), linewidths=0.6, **colours)
    for y, (step, case) in enumerate(lines):
        if not case:
            heading = _fitted(step, width - _label_room(rows))
            axes.text(0, y + 0.58, heading, va="center", weight="bold")
    slant = {} if upright else _SLANTED
    axes.set_xticks(np.arange(len(operations)) + 0.5, tick_labels(operations), **slant)
    axes.set_yticks(np.arange(len(lines)) + 0.5, tick_labels(case for _, case in lines))
    explain(figure, [], _WORDS.axis(view, rows), view.where(rows))
    caption = (
        "Cliff's delta: +1 where every sample of the variant is below every sample of its baseline, "
        "\N{MINUS SIGN}1 for the reverse, and 0 where neither tends to be lower. It shows how "
        "clearly two builds differ, not by how much."
    )
    return Plot(name, caption, figure)
