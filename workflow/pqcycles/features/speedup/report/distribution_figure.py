"""How the cost of a few operations is distributed, in the two variants of the main step."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.path import Path

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.speedup.report.featured import distribution_operations
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import log_axis
from pqcycles.report.frames import first, having, unique, where
from pqcycles.report.panels import panel_per, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import MOST_CASES, View, case_pages
from pqcycles.stats.arrays import Floats
from pqcycles.util import numbers

_WORDS = prose_of(__file__)
_ARM = ["machine", "scheme", "operation", "variant", "compiler"]
_BINS = 90
_ACROSS = 3
_MOST_WRITTEN = 2  # medians in one row; more would cover each other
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
        yield _draw(view, name, rows, variants, samples)


def _draw(
    view: View, name: str, rows: pd.DataFrame, variants: list[str], samples: Mapping[Any, Floats]
) -> Plot:
    cases, operations = unique(rows["case"]), view.operations(rows)
    rows = marks.in_series(rows, "variant", variants, spread=0)
    across = 2 if len(operations) == 4 else min(_ACROSS, len(operations))
    height = math.ceil(len(operations) / across) * (0.45 + 0.44 * len(cases))
    parts = panel_per(rows, "operation", operations)
    figure, panels = row_panels(parts, "case", cases, height, across=across, narrow=True)
    for axes, own in panels:
        _panel(axes, own, samples)
    keys = marks.bar_keys(rows.assign(upper_bound=False))
    keys.append((marks.marker_key("|"), "median"))
    if caveats.any_bound(rows):
        keys.append(marks.COST_BOUND.key)
    if rows["varies"].any():
        keys.append((marks.marker_key("D", hollow=True), "mean, where the cost varies"))
    explain(figure, keys, _WORDS.axis(first(rows, "unit"), view.main_step), view.where(rows))
    caption = _WORDS.caption(operations, variants, _TAIL, view.run.protocol)
    return Plot(name, caption, figure)


def _panel(axes: Axes, rows: pd.DataFrame, samples: Mapping[Any, Floats]) -> None:
    arms = each_row(rows)
    costs = [samples[tuple(row[key] for key in _ARM)] for row in arms]
    ends = [end for own in costs for end in np.quantile(own, [_TAIL, 1 - _TAIL])]
    means = having(rows, "varies")["mean"]
    log_axis(axes, "x", [*ends, *rows["median"], *means], most_ticks=5, margin=0.25)
    sns.histplot(
        x=np.concatenate(costs),
        hue=np.repeat(range(len(arms)), list(map(len, costs))),
        palette=list(rows["colour"]),
        bins=_BINS,
        binrange=np.log10(axes.get_xlim()),
        element="step",
        alpha=0.75,
        legend=False,
        ax=axes,
    )
    axes.set_ylabel("")
    # seaborn adds the last histogram first.
    for row, histogram in zip(arms, reversed(axes.collections), strict=False):
        _move_to_row(histogram, row)
        _mark_averages(axes, row)
        if len(beside := where(rows, case=row["case"])) <= _MOST_WRITTEN:
            _write_median(axes, row, beside[beside["variant"] != row["variant"]])


def _move_to_row(histogram: Collection, row: Row) -> None:
    outline = histogram.get_paths()[0]
    counts = np.asarray(outline.vertices)[:, 1]
    if is_noisy(row):  # hollow, with no line along the floor, which would hide a tail
        is_raised = np.append(False, counts[1:] + counts[:-1] > 0)
        outline.codes = np.where(is_raised, Path.LINETO, Path.MOVETO)
        histogram.set(facecolor="none", edgecolor=row["colour"])
    histogram.set_linewidth(0.5 if is_noisy(row) else 0)
    counts[:] = row["place"] + _FLOOR - _PEAK * counts / max(1, counts.max())


def _mark_averages(axes: Axes, row: Row) -> None:
    floor, median = row["place"] + _FLOOR, row["median"]
    axes.plot([median] * 2, [floor, floor - _PEAK - 0.04], color=style.INK, linewidth=0.4)
    hollow: dict[str, Any] = {"color": style.INK, "mfc": "white", "mew": 0.6}
    if is_bound(row):
        axes.plot(median, floor - _PEAK + 0.06, marks.COST_BOUND.marker, **hollow)
    if row["varies"]:
        axes.plot(row["mean"], floor - 0.06, "D", **hollow)


def _write_median(axes: Axes, row: Row, others: pd.DataFrame) -> None:
    """Two medians that lie close together are written on opposite sides."""
    median, (low, high) = row["median"], axes.get_xlim()
    gaps = np.log(others["median"].to_numpy(float) / median) / np.log(high / low)
    side = "center"
    if len(gaps) and abs(gaps[0]) < 0.22:
        side = "right" if gaps[0] > 0 or (gaps[0] == 0 and row["series"] == 0) else "left"
    written = numbers.count(median) if median < 1e6 else numbers.compact(median)
    axes.annotate(
        caveats.marked(caveats.AT_MOST if is_bound(row) else "", written),
        (median, row["place"] + _FLOOR - _PEAK - 0.06),
        xytext=({"center": 0, "right": -1.5, "left": 1.5}[side], 0),
        textcoords="offset points",
        ha=side,
        va="bottom",
        fontsize=style.small_font_size(),
    )
