"""The share of each end-to-end operation's time that its inner operations take."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import key_of
from pqcycles.features.instructions.report.rows import Row, distinct, evidence_of, known, where
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import style
from pqcycles.report.axes import label_below, legend_above, name_rows
from pqcycles.report.plot import Plot, new_figure

_MOST_ROWS = 36
_COLOURS = style.PALETTE[:-1]  # the last is a grey


def timed_parts(rows: list[Row]) -> list[Row]:
    """Without an operation of which any part is an upper bound, as the rest would not add up."""
    whole = ("case", "variant", "operation")
    bound = {key_of(row, whole) for row in rows if is_bound(row)}
    return [
        row
        for row in rows
        if row["operation"] in END_TO_END
        and known(row["share"])
        and key_of(row, whole) not in bound
    ]


def part_name(row: Row) -> str:
    return f"rest of {row['part']}" if row["less"] else str(row["part"]).strip("()")


def breakdown_plots(analysis: Analysis) -> Iterator[Plot]:
    if not (evidence := evidence_of(analysis)) or not (rows := timed_parts(evidence.breakdown)):
        return
    # A KEM's operations and a signature's cannot share panels.
    kinds = {scheme.name: scheme.kind for scheme in analysis.run.schemes}
    for kind in dict.fromkeys(kinds[row["scheme"]] for row in rows):
        own = [row | {"label": f"{row['case']} {row['variant']}"} for row in rows]
        own = [row for row in own if kinds[row["scheme"]] == kind]
        yield _draw(f"breakdown.{kind}", own, evidence.view.where(pd.DataFrame(own)))


def _draw(name: str, rows: list[Row], setting: str) -> Plot:
    labels, operations = distinct(rows, "label")[:_MOST_ROWS], distinct(rows, "operation")
    rows = [row for row in rows if row["label"] in labels]
    holders = distinct((row for row in rows if row["less"]), "part")
    leaves = [part for part in distinct(rows, "part") if part not in (*holders, UNEXPLAINED)]
    looks = {part: (_COLOURS[n % len(_COLOURS)], "") for n, part in enumerate(leaves)}
    looks |= {
        part: ("white", ("////", "\\\\\\\\", "....")[n % 3]) for n, part in enumerate(holders)
    }
    looks[UNEXPLAINED] = style.FAINT, ""

    figure = new_figure(style.PAGE, 0.5 + 0.16 * len(labels))
    panels = figure.subplots(1, len(operations), squeeze=False)[0]
    for axes, operation in zip(panels, operations, strict=True):
        ends = [0.0] * len(labels)
        for part, (colour, hatch) in looks.items():
            own = where(rows, operation=operation, part=part)
            shares = {row["label"]: max(row["share"], 0) for row in own}
            widths = [shares.get(label, 0) for label in labels]
            bars = [(y, widths[y], ends[y]) for y in range(len(labels)) if widths[y]]
            if bars:
                heights, lengths, lefts = zip(*bars, strict=True)
                look = {"color": colour, "hatch": hatch, "edgecolor": style.GREY, "lw": 0.2}
                axes.barh(heights, lengths, 0.75, lefts, **look)
            ends = [end + width for end, width in zip(ends, widths, strict=True)]
        axes.set_xlim(0, max(1, *ends))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        name_rows(axes, labels, named=axes is panels[0])
        axes.set_title(operation)
    names = {part: f"rest of {part}" for part in holders} | {UNEXPLAINED: "unexplained"}
    keys = [
        (Patch(facecolor=colour, hatch=hatch, edgecolor=style.GREY, lw=0.2), names.get(part, part))
        for part, (colour, hatch) in looks.items()
    ]
    legend_above(figure, keys)
    label_below(figure, f"Share of the operation's {' or '.join(distinct(rows, 'unit'))}", setting)
    caption = (
        "Where each operation spends its time: the measured calls of each inner operation, times "
        "its cost when timed alone. A bar passes 100% where the parts cost more alone than in place."
    )
    noisy = " Some of these timings were noisy." * bool(where(rows, quality="noisy"))
    return Plot(name, caption + noisy, figure)
