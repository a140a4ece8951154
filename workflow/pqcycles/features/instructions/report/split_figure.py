"""Each speedup as the product of fewer instructions and more instructions per cycle."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pqcycles.features.instructions.report.rows import counts_of
from pqcycles.report import marks, style
from pqcycles.report.axes import log_axis
from pqcycles.report.frames import by, finite, first, where
from pqcycles.report.panels import row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_MOST_CASES, _MOST_STEPS, _MOST_OPERATIONS = 3, 5, 40
_FEWER, _IPC = style.PALETTE[:2]
_APART = 0.19  # of a row, each way


def split_plots(view: View) -> Iterator[Plot]:
    if not (counts := counts_of(view)):
        return
    view, rows = counts.view, finite(counts.steps, "ipc_ratio")
    if view.main_step and (
        cases := by(finite(counts.of_step(view.main_step), "ipc_ratio"), "case")
    ):
        panels: dict[str, pd.DataFrame] = {label(case): own for case, own in cases[:_MOST_CASES]}
        caption = _WORDS.of_main_step(view.main_step, has_others=len(cases) > _MOST_CASES)
        yield _draw(view, "speedup_split", panels, caption)
    steps = [step for step in view.steps if not step.of(rows).empty][-_MOST_STEPS:]
    if len(steps) > 1:
        case = first(counts.of_step(steps[-1]).dropna(subset="ipc_ratio"), "case")
        named = len({step.gain for step in steps} - {""}) == len(steps)
        panels = {
            step.gain if named else str(step): where(step.of(rows), case=case) for step in steps
        }
        yield _draw(view, "speedup_split.steps", panels, _WORDS.of_each_step(case))


def _draw(view: View, name: str, panels: dict[str, pd.DataFrame], caption: str) -> Plot:
    every = pd.concat(panels.values())
    operations = view.operations(every)[-_MOST_OPERATIONS:]
    reach = [1, *every["speedup"], *every["instruction_ratio"]]
    height = 0.6 + 0.17 * len(operations)
    figure, placed = row_panels(list(panels.items()), "operation", operations, height, narrow=True)
    for axes, rows in placed:
        _bars(axes, marks.one_series(rows))
        log_axis(axes, "x", reach, most_ticks=6 if len(panels) < 4 else 4)
        marks.no_change(axes)
    keys: list[marks.Entry] = [
        (Patch(color=_FEWER), "fewer instructions"),
        (Patch(color=_IPC), "more instructions per cycle"),
        (marks.marker_key("o"), "speedup"),
    ]
    below = "Factor; the two multiply to the speedup"
    explain(figure, keys + marks.caveat_keys(every), below, view.where(every))
    return Plot(name, caption, figure)


def _bars(axes: Axes, rows: pd.DataFrame) -> None:
    fewer, below = rows["instruction_ratio"], rows["place"] + _APART
    upper = {"place": rows["place"] - _APART, "start": 1, "end": fewer, "colour": _FEWER}
    lower = {"place": below, "start": fewer, "end": rows["speedup"], "colour": _IPC}
    both = pd.concat(map(pd.DataFrame, (upper, lower)), ignore_index=True)
    marks.bars(axes, both.assign(thickness=1.8 * _APART), "end")
    marks.dots(axes, rows.assign(place=below, colour=style.INK), size=10)
