"""How the cost of a few operations is distributed, in the two variants of the main step."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pqcycles.analysis.quality import estimated, is_bound, is_noisy
from pqcycles.analysis.rows import each_row
from pqcycles.features.speedup.report.featured import distribution_operations
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import (
    fitted,
    label_below,
    legend_above,
    log_axis,
    name_rows,
    panel_inches,
)
from pqcycles.report.frames import first, having, unique, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, View, case_pages
from pqcycles.stats.arrays import Floats
from pqcycles.util import numbers

_ARM = ["machine", "scheme", "operation", "variant", "compiler"]
_BINS = 90
_ACROSS = 3
_MOST_WRITTEN = 2  # medians in one row; more would cover each other
_SAMPLES = {
    "spins": " A sample is a spin's median.",
    "min-of-means": " A sample is a mean of calls.",
}
_TAIL = 0.02  # of the samples, at each end, that may lie beyond the axis
_FLOOR, _PEAK = 0.42, 0.6  # within a row, which runs from -0.5 at its top to 0.5


def distributions(view: View) -> Iterator[Plot]:
    step = view.main_step
    compared = view.main if step else view.costs
    if compared.empty or compared["scheme"].nunique() > MOST_CASES:
        return
    variants = [step.baseline, step.variant] if step else unique(compared["variant"])
    costs = view.costs[view.costs["variant"].isin(variants) & (view.costs["median"] > 0)]
    shown = compared[compared["operation"].isin(distribution_operations(view, compared))]
    costs = costs.merge(shown[["case", "operation"]].drop_duplicates())
    excerpts = view.analysis.distributions
    if costs.empty or excerpts.empty:
        return
    costs = costs.merge(excerpts[_ARM].drop_duplicates())  # few imported results have samples
    if costs.empty:
        return
    samples = {key: rows.to_numpy(float) for key, rows in excerpts.groupby(_ARM)["cost"]}
    for name, rows in case_pages("distributions", costs):
        yield _draw(view, name, rows, marks.series_of(variants), samples)


def _draw(
    view: View,
    name: str,
    rows: pd.DataFrame,
    series: dict[str, marks.Series],
    samples: Mapping[Any, Floats],
) -> Plot:
    cases, operations = unique(rows["case"]), view.operations(rows)
    across = 2 if len(operations) == 4 else min(_ACROSS, len(operations))
    down = math.ceil(len(operations) / across)
    figure = new_figure(down * (0.45 + 0.44 * len(cases)), wide=marks.needs_page(cases, across))
    for number, operation in enumerate(operations):
        axes = figure.add_subplot(down, across, number + 1)
        _panel(axes, rows[rows["operation"] == operation], cases, series, samples)
        name_rows(axes, cases, named=number % across == 0)
        axes.set_title(fitted(operation, panel_inches(figure, cases, across)))
    keys = [*marks.bar_keys(series, estimated(rows)), (marks.marker_key("|", style.INK), "median")]
    keys += [marks.cost_bound_key()] * caveats.any_bound(rows)
    if rows["varies"].any():
        keys.append((marks.marker_key("D", style.INK, hollow=True), "mean, where the cost varies"))
    legend_above(figure, keys)
    baseline = f"; the baseline is {view.main_step.baseline}" if view.main_step else ""
    unit = first(rows, "unit").replace("ns", "nanoseconds").capitalize()
    label_below(figure, f"{unit} per call (log axis); lower is better{baseline}", view.where(rows))
    caption = (
        f"Distributions of the cost of {numbers.listed(operations)} in {numbers.listed(series)}. "
        "Each histogram is scaled to its own peak, and its median is marked. "
        f"Up to {_TAIL:.0%} of its samples may lie beyond each end of the axis."
    )
    caption += _SAMPLES.get(view.analysis.run.method.protocol, "")
    return Plot(name, caption, figure)


def _panel(
    axes: Axes,
    rows: pd.DataFrame,
    cases: list[str],
    series: dict[str, marks.Series],
    samples: Mapping[Any, Floats],
) -> None:
    arms = [(row, samples[tuple(row[key] for key in _ARM)]) for row in each_row(rows)]
    ends = [end for _, costs in arms for end in np.quantile(costs, [_TAIL, 1 - _TAIL])]
    means = having(rows, "varies")["mean"]
    log_axis(axes, "x", [*ends, *rows["median"], *means], most_ticks=5, margin=0.25)
    edges = np.geomspace(*axes.get_xlim(), _BINS + 1)
    for row, costs in arms:
        colour = series[row["variant"]].colour
        floor = cases.index(row["case"]) + _FLOOR
        counts = np.histogram(costs, edges)[0]
        tops = floor - _PEAK * counts / max(1, counts.max())
        axes.stairs(
            np.where(counts, tops, np.nan),
            edges,
            baseline=floor,
            fill=not is_noisy(row),
            color=colour,
            alpha=0.75,
            linewidth=0.5,
        )
        median = row["median"]
        axes.plot([median] * 2, [floor, floor - _PEAK - 0.04], color=style.INK, linewidth=0.4)
        if is_bound(row):
            top = floor - _PEAK + 0.06
            axes.plot(median, top, marks.COST_BOUND, color=style.INK, mfc="white", mew=0.6)
        if row["varies"]:
            axes.plot(row["mean"], floor - 0.06, "D", color=style.INK, mfc="white", mew=0.6)
        if len(where(rows, case=row["case"])) > _MOST_WRITTEN:
            continue
        # Two medians that lie close together are written on opposite sides.
        others = rows[(rows["case"] == row["case"]) & (rows["variant"] != row["variant"])]
        gaps = np.log(others["median"].to_numpy(float) / median) / np.log(edges[-1] / edges[0])
        side = "center"
        if len(gaps) and abs(gaps[0]) < 0.22:
            baseline = series[row["variant"]].number == 0
            side = "right" if gaps[0] > 0 or (gaps[0] == 0 and baseline) else "left"
        written = numbers.count(median) if median < 1e6 else numbers.compact(median)
        axes.annotate(
            caveats.marked(caveats.AT_MOST if row["upper_bound"] else "", written),
            (median, floor - _PEAK - 0.06),
            xytext=({"center": 0, "right": -1.5, "left": 1.5}[side], 0),
            textcoords="offset points",
            ha=side,
            va="bottom",
            fontsize=style.current().small_font_size,
        )
