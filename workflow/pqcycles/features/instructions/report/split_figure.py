"""Each speedup as fewer instructions, times more instructions a cycle."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pqcycles.analysis.quality import is_noisy
from pqcycles.analysis.result import Analysis
from pqcycles.features.instructions.report.rows import (
    Evidence,
    Row,
    distinct,
    evidence_of,
    first_case,
    known,
    where,
)
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, name_rows, panel_inches, wrapped
from pqcycles.report.plot import Plot, new_figure

_MOST_CASES, _MOST_STEPS, _MOST_OPERATIONS = 3, 5, 40
_FEWER, _QUICKER = style.PALETTE[:2]
_READING = (
    "The upper bar is the factor by which instructions fall. The lower one goes on from it by the "
    "factor by which instructions a cycle rise, or back where they fall, to the measured speedup."
)


def split_plots(analysis: Analysis) -> Iterator[Plot]:
    if not (evidence := evidence_of(analysis)):
        return
    by_step = {
        step: rows
        for step in evidence.steps
        if (rows := [row for row in evidence.of_step(step) if known(row["ipc_ratio"])])
    }
    if (step := evidence.view.main_step) and (rows := by_step.get(step, [])):
        cases = distinct(rows, "case")
        panels = {case: where(rows, case=case) for case in cases[:_MOST_CASES]}
        some = " (the table has the other cases)" * (len(cases) > _MOST_CASES)
        yield _draw(evidence, "speedup_split", panels, f"The speedup of {step}{some}.")
    steps = [step for step in evidence.view.steps if step in by_step]
    if len(steps) > 1:
        case = first_case(by_step[steps[-1]])[0]["case"]
        panels = {str(step): where(by_step[step], case=case) for step in steps[-_MOST_STEPS:]}
        yield _draw(evidence, "speedup_split.steps", panels, f"Each step's speedup for {case}.")


def _draw(evidence: Evidence, name: str, panels: dict[str, list[Row]], caption: str) -> Plot:
    every = pd.DataFrame([row for rows in panels.values() for row in rows])
    operations = evidence.view.operations(every)[-_MOST_OPERATIONS:]
    width = style.PAGE if len(panels) > 1 else marks.width_for(operations)
    figure = new_figure(width, 0.6 + 0.17 * len(operations))
    row_of_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    room = panel_inches(figure, operations, len(panels))
    for axes, (title, rows) in zip(row_of_axes, panels.items(), strict=True):
        _bars(axes, [row for row in rows if row["operation"] in operations], operations)
        reach = [*every["speedup"], *every["instruction_ratio"]]
        marks.speedup_axis(axes, reach, most_ticks=6 if len(panels) < 4 else 4)
        name_rows(axes, operations, named=axes is row_of_axes[0])
        axes.set_title(wrapped(title, room, bold=True))
    keys: list[marks.Entry] = [
        (Patch(color=_FEWER), "fewer instructions"),
        (Patch(color=_QUICKER), "more instructions a cycle"),
        (marks.marker_key("o", style.INK), "speedup"),
    ]
    legend_above(figure, keys + marks.dot_keys({}, every))
    label_below(figure, "Factor; the two multiply to the speedup", evidence.view.where(every))
    return Plot(name, f"{caption} {_READING}", figure)


def _bars(axes: Axes, rows: list[Row], operations: list[str]) -> None:
    heights = [operations.index(row["operation"]) for row in rows]
    fewer, whole = ([row[key] for row in rows] for key in ("instruction_ratio", "speedup"))
    axes.hlines([y - 0.19 for y in heights], 1, fewer, color=_FEWER, linewidth=4)
    lower = [y + 0.19 for y in heights]
    axes.hlines(lower, fewer, whole, color=_QUICKER, linewidth=4)
    faces = ["white" if is_noisy(row) else style.INK for row in rows]
    axes.scatter(whole, lower, s=10, facecolors=faces, edgecolors=style.INK, lw=0.6, zorder=3)
