"""Cost, bytes and rate of both sides of a handshake, a row for each KEM."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates, is_bound
from pqcycles.analysis.result import Analysis
from pqcycles.features.handshakes.report.groups import FigureGroup, roles, sheets
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import legend_above, log_axis
from pqcycles.report.panels import (
    MOST_ROWS,
    Point,
    caveat_keys,
    dot_key,
    marked_dots,
    scheme_panels,
)
from pqcycles.report.plot import Plot
from pqcycles.report.rows import pages
from pqcycles.util import numbers

_AT_LEAST = ">"  # a marker, of the rate that an upper bound gives
_APART = 0.19  # of a row, each way, so that equal sides do not hide each other


def handshake_plots(analysis: Analysis) -> Iterator[Plot]:
    for sheet in sheets(analysis):
        titles = {
            "cost": sheet.costs,
            "sends_bytes": "bytes sent",
            "per_second": "handshakes a second",
        }
        titles = {quantity: title for quantity, title in titles.items() if sheet.has(quantity)}
        labels = {row["scheme"]: wording.with_caveat(row) for row in sheet.alone}
        keys = [(dot_key(n), f"{role.work}: {role.players}") for n, role in enumerate(roles())]
        caption = (
            f"What each side pays for a handshake{sheet.where}, with each KEM's fastest build, in "
            "order of the cost to both."
        ) + " Rates are of one core, by wall time." * ("per_second" in titles)
        if sheet.hybrids:
            hybrid = f"hybrid with {numbers.listed(row['hybrid_with'] for row in sheet.hybrids)}"
            keys.append((_ticks([], style.GREY), f"{hybrid} ({SUM_OF_PARTS})"))
            caption += f" A line leads to the {hybrid}, which is the {SUM_OF_PARTS}."
        keys += caveat_keys(sheet.alone, marks.cost_bound_key())
        if "per_second" in titles and any(map(is_bound, sheet.alone)):
            keys.append((marks.marker_key(_AT_LEAST, style.INK, hollow=True), "lower bound"))
        for page, schemes in pages(list(labels), MOST_ROWS):
            figure, panels = scheme_panels([labels[s] for s in schemes], list(titles.values()))
            for panel, quantity in zip(panels, titles, strict=True):
                _draw(panel, sheet, quantity, schemes)
            legend_above(figure, keys)
            yield Plot(".".join(map(str, (f"handshakes{sheet.suffix}", *page))), caption, figure)


def _ticks(points: Sequence[Point], colour: str) -> Line2D:
    across, down = [x for x, _ in points], [y for _, y in points]
    return Line2D(across, down, linestyle="", marker="|", markersize=4, color=colour)


def _of_side(row: Row, side: str, quantity: str) -> Row:
    """How far one of its quantities can be trusted. Bytes are exact."""
    if quantity == "sends_bytes":
        return {}
    return {"quality": row["quality"], "upper_bound": row[f"{side}_upper_bound"]}


def _draw(panel: Axes, sheet: FigureGroup, quantity: str, schemes: Sequence[str]) -> None:
    keys = [f"{role.side}_{quantity}" for role in roles()]
    every = [row[key] for row in (*sheet.alone, *sheet.hybrids) for key in keys]
    log_axis(panel, "x", every, most_ticks=5)
    alone = {row["scheme"]: row for row in sheet.alone}
    for series, key in enumerate(keys):
        at = {
            scheme: y + _APART * (2 * series - 1)
            for y, scheme in enumerate(schemes)
            if alone[scheme][key] > 0
        }
        side = {s: _of_side(alone[s], roles()[series].side, quantity) for s in at}
        points = [(side[s], (alone[s][key], at[s])) for s in at]
        marked_dots(panel, points, series, marks.COST_BOUND if quantity == "cost" else _AT_LEAST)
        known = sheet.hybrids if quantity == "sends_bytes" else estimates(sheet.hybrids)
        if hybrids := [row for row in known if row["scheme"] in at and row[key] > 0]:
            colour = style.PALETTE[series]
            heights, ends = [at[row["scheme"]] for row in hybrids], [row[key] for row in hybrids]
            starts = [alone[row["scheme"]][key] for row in hybrids]
            panel.hlines(heights, starts, ends, color=colour, linewidth=0.6)
            panel.add_line(_ticks(list(zip(ends, heights, strict=True)), colour))
