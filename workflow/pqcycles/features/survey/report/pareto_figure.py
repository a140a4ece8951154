"""Cost against bytes on the wire, on logarithmic axes, with the Pareto front of each level."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, surveyed
from pqcycles.features.survey.report.labels import Point, label_points
from pqcycles.features.survey.tables.pareto import COUNTED
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_below, legend_above, log_axis, shortened
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.frames import by, having
from pqcycles.report.panels import LEAST_ROWS, dot_key, dots, hollow_key
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.scheme_wording import leak_legend
from pqcycles.report.view import view_of

_TALLEST = 7.2
_LONGEST_LABEL = 28
_BOUND = "1"  # a marker that points down, and that no series has


def levels_name(levels: str) -> str:
    if not levels:
        return "no stated level"
    return f"level{'s' * ('-' in levels)} {levels.replace('-', ' and ')}"


def pareto_plots(analysis: Analysis) -> Iterator[Plot]:
    for group in surveyed(analysis, LEAST_ROWS):
        if len(rows := group.rows("pareto")) >= LEAST_ROWS:
            yield _plot(group, rows.assign(y=rows["cost"]))


def _plot(group: ComparisonGroup, rows: pd.DataFrame) -> Plot:
    bands = dict(by(rows, "levels"))
    heights = [min(6.5, 1.6 + 0.16 * len(band)) for band in bands.values()]
    figure = new_figure(min(_TALLEST, sum(heights) + 0.3))
    panels = figure.subplots(len(bands), squeeze=False, height_ratios=heights)[:, 0]
    mathematics = sorted(set(rows["mathematics"]))
    for panel, (levels, band) in zip(panels, bands.items(), strict=True):
        panel.set_title(levels_name(levels), loc="left")
        log_axis(panel, "x", rows["wire_bytes"], most_ticks=12, margin=0.1)
        log_axis(panel, "y", rows["cost"], margin=0.1)
        _draw(panel, band, mathematics)
    keys = [(dot_key(series), shortened(name)) for series, name in enumerate(mathematics)]
    keys += [(hollow_key(), "broken or classical")] * (not all(rows["eligible"]))
    if caveats.any_bound(rows):
        keys.append((marks.marker_key(_BOUND, style.INK, hollow=True), "upper bound"))
    legend_above(figure, [*keys, (Line2D([], [], color=style.INK, linewidth=0.7), "Pareto front")])
    message = "signature" if group.kind == "signature" else "ciphertext"
    where = view_of(group.analysis).where(rows)
    label_below(figure, f"bytes on the wire: public key and {message}; lower left is better", where)
    parts = group.fastest[group.fastest["operation"].isin(COUNTED[group.kind])]
    statistic = statistic_name(combined_statistic(rows["statistic"]))
    figure.supylabel(f"{statistic} {group.unit}: {' + '.join(COUNTED[group.kind])}")

    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    unplaced = sum(_label(p, band) for p, band in zip(panels, bands.values(), strict=True))
    caption = (
        f"Cost against size for the {group.title}: the sum of the {group.costs(parts)} of each "
        "scheme's fastest build. A name in bold is on the front: no scheme in its panel is as small "
        "and clearly faster."
    )
    if not (having(rows, "levels")["level"] > 0).all():
        caption += " Schemes without a NIST level are in the first panel."
    caption += caveats.legend(rows) + leak_legend(rows)
    if unplaced:
        caption += f" There was no room to name {unplaced}; tables/pareto.csv has them all."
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


def _draw(panel: Axes, rows: pd.DataFrame, mathematics: list[str]) -> None:
    panel.plot(*zip(*_staircase(panel, rows), strict=True), color=style.INK, linewidth=0.7)
    looks = rows.groupby(["mathematics", "eligible", "upper_bound"], sort=False)
    for (name, eligible, bound), alike in looks:
        series, marker = mathematics.index(str(name)), _BOUND if bound else None
        dots(panel, alike, "wire_bytes", series, hollow=bool(bound or not eligible), marker=marker)


def _label(panel: Axes, rows: pd.DataFrame) -> int:
    ordered = each_row(rows.sort_values("on_front", ascending=False, kind="stable"))
    labels = [
        (
            shortened(row["scheme"], _LONGEST_LABEL) + caveats.mark(row) + caveats.leak_mark(row),
            bool(row["on_front"]),
        )
        for row in ordered
    ]
    points = [(row["wire_bytes"], row["cost"]) for row in ordered]
    return label_points(panel, points, labels, _staircase(panel, rows))
