"""The share of each end-to-end operation's time that its inner operations take."""

from collections.abc import Iterator

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.rows import each_row
from pqcycles.features.instructions.report.rows import counts_of
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.report import style
from pqcycles.report.axes import linear_axis
from pqcycles.report.frames import end_to_end, finite, having, joined, unique
from pqcycles.report.panels import panel_per, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View, by_kind
from pqcycles.util import numbers
from pqcycles.wording.labels import label, labels, phrase

_WORDS = prose_of(__file__)
_MOST_ROWS = 36
_COLOURS = style.PALETTE[:-1]  # the last is a grey
_HATCHES = ("////", "\\\\\\\\", "....")


def timed_parts(rows: pd.DataFrame) -> pd.DataFrame:
    """Leaves out an operation if any part is an upper bound, as the parts would not add up."""
    operations = rows.assign(bound=are_bounds(rows)).groupby(["case", "variant", "operation"])
    return finite(end_to_end(rows[~operations["bound"].transform("any").astype(bool)]), "share")


def breakdown_plots(view: View) -> Iterator[Plot]:
    if counts := counts_of(view):
        for kind, rows in by_kind(view, timed_parts(counts.breakdown)):
            yield _draw(f"breakdown.{kind}", rows, counts.view.where(rows))


def _draw(name: str, rows: pd.DataFrame, setting: str) -> Plot:
    rows = rows.assign(build=joined(rows, ["case", "variant"]))
    builds = unique(rows["build"])[:_MOST_ROWS]
    rows = rows[rows["build"].isin(builds)]
    callers = unique(having(rows, "less")["part"])
    leaves = [part for part in unique(rows["part"]) if part not in (*callers, UNEXPLAINED)]
    looks = {part: (_COLOURS[n % len(_COLOURS)], "") for n, part in enumerate(leaves)}
    looks |= {part: ("white", _HATCHES[n % len(_HATCHES)]) for n, part in enumerate(callers)}
    looks[UNEXPLAINED] = style.FAINT, ""

    height = 0.5 + 0.16 * len(builds)
    shown = [labels(own["case"], own["variant"]) for own in each_row(rows.drop_duplicates("build"))]
    figure, panels = row_panels(panel_per(rows, "operation"), "build", builds, height, names=shown)
    for axes, own in panels:
        _stack(axes, own[own["share"] > 0], looks)
    names: dict[str, str] = {part: label(part) for part in leaves}
    names |= {part: f"Rest of {phrase(part)}" for part in callers} | {UNEXPLAINED: "Unexplained"}
    keys = [
        (Patch(facecolor=colour, hatch=hatch, edgecolor=style.GREY, lw=0.2), names[part])
        for part, (colour, hatch) in looks.items()
    ]
    explain(figure, keys, f"Share of the operation's {' or '.join(unique(rows['unit']))}", setting)
    return Plot(name, _WORDS.caption(rows), figure)


def _stack(axes: Axes, rows: pd.DataFrame, looks: dict[str, tuple[str, str]]) -> None:
    """`looks` are each part's colour and hatching, from left to right."""
    parts = [part for part in looks if part in set(rows["part"])]
    if parts:
        sns.histplot(
            y=rows["place"].to_numpy(),
            weights=rows["share"].to_numpy(float),
            hue=rows["part"].to_numpy(),
            hue_order=parts[::-1],  # seaborn stacks from the last
            multiple="stack",
            discrete=True,
            shrink=0.75,
            alpha=1,
            linewidth=0.2,
            legend=False,
            ax=axes,
        )
    for part, bars in zip(parts, axes.containers, strict=True):
        for bar in bars:
            colour, hatch = looks[part]
            bar.set(fc=colour, hatch=hatch, ec=style.GREY, visible=bar.get_width() > 0)
    axes.set(xlim=(0, max([1, *rows.groupby("place")["share"].sum()])), xlabel="")
    linear_axis(axes, numbers.whole_percent, most=4)
