"""What happened on each machine while it measured: samples, probes and the control."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from pqcycles.report import marks, style
from pqcycles.report.axes import linear_axis, log_axis
from pqcycles.report.frames import figure_groups
from pqcycles.report.plot import Plot, explain, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util import numbers

_WORDS = prose_of(__file__)
_MOST_POINTS = 9000
_MOST_BOUNDARIES = 40
_KEPT, _DISTURBED = style.PALETTE[0], style.PALETTE[1]
_TRACES = {
    "relative_cost": "Samples: cost over their median; lower is faster",
    "relative_contention": "Probes: contention over its usual value; 1 is best",
}


def diagnostics(view: View) -> Iterator[Plot]:
    for group in figure_groups(view.analysis.timeline, "machine"):
        yield _draw(view, f"diagnostics{group.suffix}", group.machine, group.rows)


def _draw(view: View, name: str, machine: str, rows: pd.DataFrame) -> Plot:
    lengths = rows.groupby("job")["seconds"].max()
    lengths = lengths[[j.name for j in view.analysis.machines[machine] if j.name in lengths]]
    starts = lengths.cumsum() - lengths
    rows = rows.assign(seconds=rows["seconds"] + rows["job"].map(starts))
    rows = rows.iloc[:: -(-len(rows) // _MOST_POINTS)]
    traces = [column for column in _TRACES if np.isfinite(rows[column].astype(float)).any()]
    control = view.control[view.control["machine"] == machine]

    figure = new_figure(0.4 + 1.0 * max(1, len(traces)))
    widths = [5] if control.empty else [5, 2]
    grid = figure.add_gridspec(max(1, len(traces)), len(widths), width_ratios=widths)
    for place, column in enumerate(traces):
        axes = figure.add_subplot(grid[place, 0])
        _trace(axes, rows, column)
        if len(starts) <= _MOST_BOUNDARIES:
            for start in starts.iloc[1:]:
                axes.axvline(start, color=style.INK, linewidth=0.4)
        axes.set(xlim=(0, lengths.sum() or 1), title=_TRACES[column])
        linear_axis(axes, "{:g}".format, most=9)
        if column == traces[-1]:
            axes.set_xlabel("Seconds of measurement, one job after another")
        else:
            axes.tick_params(labelbottom=False)
    if not control.empty:
        _control(figure.add_subplot(grid[:, 1]), control)

    selects = view.run.protocol.has_probes
    kept = "quiet (kept)" if selects else "no load seen"
    disturbed = "disturbed (gives only upper bounds)" if selects else "under load (kept too)"
    keys = [(marks.marker_key("o", _KEPT), kept), (marks.marker_key("x", _DISTURBED), disturbed)]
    explain(figure, [*keys, *marks.caveat_keys(control)], view.processor(machine))
    intervals = "" if control.empty else marks.about_intervals(control, _longest_whisker(control))
    caption = _WORDS.caption(view.processor(machine), len(traces) > 1, intervals)
    return Plot(name, caption, figure)


def _trace(axes: Axes, rows: pd.DataFrame, column: str) -> None:
    values = rows[column].to_numpy(float)
    usable = values[np.isfinite(values) & (values > 0)]
    ends = np.percentile(usable, [0.5, 99.5]) if len(usable) else [1, 1]
    low, high = min(ends[0], 0.97), max(ends[1], 1.03)
    kept = rows["kept"].to_numpy(bool)
    for chosen, marker, colour in ((~kept, "x", _DISTURBED), (kept, "o", _KEPT)):
        sns.scatterplot(
            x=rows["seconds"].to_numpy(float)[chosen],
            y=np.clip(values[chosen], low, high),
            marker=marker,
            color=colour,
            s=1.44,
            linewidth=0.25 if marker == "x" else 0,
            alpha=0.7,
            rasterized=True,
            zorder=2,
            ax=axes,
        )
    log_axis(axes, "y", [low, high], most_ticks=5)


def _longest_whisker(control: pd.DataFrame) -> float:
    """As a factor of its value. The axis spans a few percent, so one wide interval would fill it."""
    usual = (control["ci_high"] / control["ci_low"]).median() - 1
    return float(1 + np.fmax(3 * SAME_WITHIN, 2 * usual))


def _control(axes: Axes, control: pd.DataFrame) -> None:
    ordered = marks.one_series(control.sort_values("speedup", kind="stable"), look=2)
    ordered["place"] = range(len(ordered))
    axes.axvspan(1 - SAME_WITHIN, 1 + SAME_WITHIN, color=style.FAINT, linewidth=0, zorder=0)
    marks.dots(axes, ordered)
    marks.whiskers(axes, ordered, longest=_longest_whisker(control))
    marks.no_change(axes)
    linear_axis(axes, "{:g}".format, most=4)
    axes.set(
        title="Control: 1 is best",
        xlabel="Speedup of a copy over its original",
        ylabel=numbers.plural(len(ordered), "operation"),
        yticks=[],
        ylim=(-1, len(ordered)),
    )
