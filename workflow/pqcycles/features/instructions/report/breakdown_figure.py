"""The share of each end-to-end operation's time that its inner operations take."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row
from pqcycles.features.instructions.report.rows import counts_of
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.report import caveats, style
from pqcycles.report.axes import label_below, legend_above, named_panels
from pqcycles.report.frames import end_to_end, finite, having, joined, unique, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import by_kind

_MOST_ROWS = 36
_COLOURS = style.PALETTE[:-1]  # the last is a grey


def timed_parts(rows: pd.DataFrame) -> pd.DataFrame:
    """Leaves out an operation if any part is an upper bound, as the parts would not add up."""
    operations = rows.assign(bound=are_bounds(rows)).groupby(["case", "variant", "operation"])
    return finite(end_to_end(rows[~operations["bound"].transform("any").astype(bool)]), "share")


def part_name(row: Row) -> str:
    return f"rest of {row['part']}" if row["less"] else str(row["part"]).strip("()")


def breakdown_plots(analysis: Analysis) -> Iterator[Plot]:
    if counts := counts_of(analysis):
        for kind, rows in by_kind(analysis, timed_parts(counts.breakdown)):
            labelled = rows.assign(label=joined(rows, ["case", "variant"], " "))
            yield _draw(f"breakdown.{kind}", labelled, counts.view.where(rows))


def _draw(name: str, rows: pd.DataFrame, setting: str) -> Plot:
    labels, operations = unique(rows["label"])[:_MOST_ROWS], unique(rows["operation"])
    rows = rows[rows["label"].isin(labels)]
    callers = unique(having(rows, "less")["part"])
    leaves = [part for part in unique(rows["part"]) if part not in (*callers, UNEXPLAINED)]
    looks = {part: (_COLOURS[n % len(_COLOURS)], "") for n, part in enumerate(leaves)}
    looks |= {
        part: ("white", ("////", "\\\\\\\\", "....")[n % 3]) for n, part in enumerate(callers)
    }
    looks[UNEXPLAINED] = style.FAINT, ""

    figure = new_figure(0.5 + 0.16 * len(labels))
    for axes, operation in zip(named_panels(figure, labels, operations), operations, strict=True):
        ends = np.zeros(len(labels))
        for part, (colour, hatch) in looks.items():
            own = where(rows, operation=operation, part=part)
            own = own[own["share"] > 0]
            heights = [labels.index(label) for label in own["label"]]
            look: dict[str, Any] = {"color": colour, "hatch": hatch, "edgecolor": style.GREY}
            axes.barh(heights, own["share"], 0.75, ends[heights], lw=0.2, **look)
            ends[heights] += own["share"].to_numpy(float)
        axes.set_xlim(0, max(1, *ends))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    names = {part: f"rest of {part}" for part in callers} | {UNEXPLAINED: "unexplained"}
    keys = [
        (Patch(facecolor=colour, hatch=hatch, edgecolor=style.GREY, lw=0.2), names.get(part, part))
        for part, (colour, hatch) in looks.items()
    ]
    legend_above(figure, keys)
    label_below(figure, f"Share of the operation's {' or '.join(unique(rows['unit']))}", setting)
    caption = (
        "Where each operation spends its time: the measured calls of each inner operation, times "
        "its cost when timed alone. A bar exceeds 100% where the parts cost more alone than in place."
    )
    noisy = " Some of these timings were noisy." * caveats.any_noisy(rows)
    return Plot(name, caption + noisy, figure)
