"""Executed instructions of every instruction set, side by side."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.ticker import PercentFormatter

from pqcycles.analysis.result import Analysis
from pqcycles.features.instructions.report.rows import (
    Evidence,
    Row,
    builds_of,
    distinct,
    evidence_of,
    target,
    where,
)
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, log_axis, name_rows, shortened
from pqcycles.report.plot import Plot, new_figure

_MOST_SCHEMES = 3


def architecture_plots(analysis: Analysis) -> Iterator[Plot]:
    if evidence := evidence_of(analysis):
        rows = evidence.across_architectures
        for number, scheme in enumerate(distinct(rows, "scheme")[:_MOST_SCHEMES], start=1):
            yield _draw(evidence, f"architectures.{number}", scheme, where(rows, scheme=scheme))


def _draw(evidence: Evidence, name: str, scheme: str, rows: list[Row]) -> Plot:
    operations, builds = evidence.view.operations(pd.DataFrame(rows)), builds_of(evidence, rows)
    inches = 0.5 + len(operations) * (0.04 + 0.04 * len(builds))
    figure = new_figure(style.PAGE, min(inches, style.TALLEST - 1.5))
    counts, shares = figure.subplots(1, 2, width_ratios=(2, 1))
    keys: list[marks.Entry] = []
    for number, ((variant, compiler), one) in enumerate(builds.items()):
        series = marks.Series(number, len(builds))
        own = pd.DataFrame(where(rows, variant=variant, compiler=compiler))
        heights = series.heights(own["operation"], operations)
        look = {"s": 11, "marker": series.marker, "color": series.colour, "lw": 0, "zorder": 3}
        counts.scatter(own["instructions"], heights, **look)
        shares.scatter(own["vector_share"], heights, clip_on=False, **look)
        which = f", {compiler}" * (len(distinct(where(rows, variant=variant), "compiler")) > 1)
        key = marks.marker_key(series.marker, series.colour)
        keys.append((key, f"{shortened(variant)}{which} ({target(one)})"))
    log_axis(counts, "x", (row["instructions"] for row in rows), most_ticks=9)
    counts.set_title(f"{shortened(scheme)}: instructions a call")
    shares.set(xlim=(-0.03, 1), title="Vector instructions")
    shares.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    shares.xaxis.grid(True)
    for axes in (counts, shares):
        name_rows(axes, operations, named=axes is counts)
    legend_above(figure, keys)
    label_below(figure, "Counts, not time: an emulated build was never timed")
    caption = f"Executed instructions of {scheme}, and the share that are vector instructions."
    return Plot(name, caption, figure)
