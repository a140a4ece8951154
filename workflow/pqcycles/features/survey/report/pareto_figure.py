"""Cost against bytes on the wire, on logarithmic axes, with the Pareto front of each level."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, surveyed
from pqcycles.features.survey.report.labels import Point, label_points
from pqcycles.features.survey.tables.pareto import COUNTED
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import log_axis, shortened, wrapped
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.frames import by, having, where
from pqcycles.report.panels import LEAST_ROWS
from pqcycles.report.plot import Plot, explain, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import label, phrase

_WORDS = prose_of(__file__)
_TALLEST = 7.2
_LONGEST_LABEL = 28
_BOUND = marks.Bound("down", "upper bound")  # a marker that no series has


def levels_name(levels: str) -> str:
    if not levels:
        return "no stated level"
    first, *others = levels.split("-")
    return f"levels {' and '.join([first, *others])}" if others else f"level {first}"


def pareto_plots(view: View) -> Iterator[Plot]:
    for group in surveyed(view, LEAST_ROWS):
        if len(rows := group.rows("pareto")) >= LEAST_ROWS:
            yield _plot(group, rows)


def _plot(group: ComparisonGroup, rows: pd.DataFrame) -> Plot:
    bands = dict(by(rows, "levels"))
    heights = [min(6.5, 1.6 + 0.16 * len(band)) for band in bands.values()]
    figure = new_figure(min(_TALLEST, sum(heights) + 0.3))
    panels = figure.subplots(len(bands), squeeze=False, height_ratios=heights)[:, 0]
    mathematics = sorted(set(rows["mathematics"]))
    dots = marks.in_series(rows, "mathematics", mathematics, legend=str, spread=0)
    dots["hollow"] = ~dots["eligible"].astype(bool)
    for panel, (levels, band) in zip(panels, bands.items(), strict=True):
        panel.set_title(levels_name(levels), loc="left")
        log_axis(panel, "x", rows["wire_bytes"], most_ticks=12, margin=0.1)
        log_axis(panel, "y", rows["cost"], margin=0.1)
        panel.plot(*zip(*_staircase(panel, band), strict=True), color=style.INK, linewidth=0.7)
        marks.dots(panel, where(dots, levels=levels), "wire_bytes", "cost", _BOUND)
    keys = marks.series_keys(dots)
    if not rows["eligible"].all():
        keys.append((marks.marker_key("o", style.GREY, hollow=True), "broken or classical"))
    if caveats.any_bound(rows):
        keys.append(_BOUND.key)
    keys.append((Line2D([], [], color=style.INK, linewidth=0.7), "Pareto front"))
    message = "signature" if group.kind == "signature" else "ciphertext"
    setting = group.view.where(rows)
    below = f"bytes on the wire: public key and {message}; lower left is better"
    explain(figure, keys, below, setting)
    parts = group.fastest[group.fastest["operation"].isin(COUNTED[group.kind])]
    statistic = statistic_name(combined_statistic(rows["statistic"]))
    summed = f"{statistic} {group.unit}: {' + '.join(map(phrase, COUNTED[group.kind]))}"
    figure.supylabel(wrapped(summed, figure.get_figheight() - 0.2), ma="center")

    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    unplaced = sum(_label(p, band) for p, band in zip(panels, bands.values(), strict=True))
    caption = _WORDS.caption(group, rows, parts, unplaced)
    return Plot(group.name("pareto"), caption, figure)


def _staircase(panel: Axes, rows: pd.DataFrame) -> list[Point]:
    """The corners of the front, from the top of the panel to its right edge."""
    corners: list[Point] = []
    height = panel.get_ylim()[1]
    for row in each_row(having(rows, "on_front")):
        if row["cost"] < height:
            corners += [(row["wire_bytes"], height), (row["wire_bytes"], row["cost"])]
            height = row["cost"]
    return [*corners, (panel.get_xlim()[1], height)] if corners else []


def _label(panel: Axes, rows: pd.DataFrame) -> int:
    ordered = each_row(rows.sort_values("on_front", ascending=False, kind="stable"))
    labels = [
        (
            shortened(label(row["scheme"]), _LONGEST_LABEL)
            + caveats.mark(row)
            + caveats.leak_mark(row),
            bool(row["on_front"]),
        )
        for row in ordered
    ]
    points = [(row["wire_bytes"], row["cost"]) for row in ordered]
    return label_points(panel, points, labels, _staircase(panel, rows))
