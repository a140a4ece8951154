"""The executed instructions on every instruction set, side by side."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.rows import each_row
from pqcycles.features.instructions.report.rows import Counts, counts_of, target
from pqcycles.report import marks, style
from pqcycles.report.axes import linear_axis, log_axis, shortened
from pqcycles.report.frames import by, unique
from pqcycles.report.panels import row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import label, phrase

_MOST_SCHEMES = 3
_NOT_TIMES = "These are counts, not times: emulated builds are never timed"
_DOT = 7  # small, as many builds share a row


def architecture_plots(view: View) -> Iterator[Plot]:
    if counts := counts_of(view):
        schemes = by(counts.across_architectures, "scheme")[:_MOST_SCHEMES]
        for number, (scheme, rows) in enumerate(schemes, start=1):
            yield _draw(counts, f"architectures.{number}", scheme, rows)


def _draw(counts: Counts, name: str, scheme: str, rows: pd.DataFrame) -> Plot:
    operations, builds = counts.view.operations(rows), counts.builds(rows)
    inches = 0.5 + len(operations) * (0.04 + 0.04 * len(builds))
    legends = {
        (own["variant"], own["compiler"]): f"{label(own['variant'])}{own['which']} ({target(own)})"
        for own in builds
    }
    rows = rows.assign(build=[legends[own["variant"], own["compiler"]] for own in each_row(rows)])
    rows = marks.in_series(rows, "build", unique(legends.values()), legend=str)
    rows = rows.assign(hollow=False, upper_bound=False)  # these flags are about cycles
    titles = (f"{shortened(label(scheme))}: instructions per call", "Vector instructions")
    height = min(inches, style.current().height - 1.5)
    parts = [(title, rows) for title in titles]
    figure, [(totals, rows), (shares, _)] = row_panels(parts, "operation", operations, height)
    if grid := totals.get_gridspec():
        grid.set_width_ratios((2, 1))
    marks.dots(totals, rows, "instructions", size=_DOT)
    marks.dots(shares, rows, "vector_share", size=_DOT)
    log_axis(totals, "x", rows["instructions"], most_ticks=9)
    shares.set_xlim(-0.03, 1.03)
    linear_axis(shares, numbers.whole_percent, most=6)
    shares.xaxis.grid(True)
    explain(figure, marks.series_keys(rows), _NOT_TIMES, counts.view.where(rows))
    caption = (
        f"Executed instructions of {phrase(scheme)}, and the share that are vector instructions. "
        "Fewer is better."
    )
    return Plot(name, caption, figure)
