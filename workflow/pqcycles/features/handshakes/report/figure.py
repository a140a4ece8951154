"""The cost, bytes and rate of both sides of a handshake, with one row per KEM."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.quality import estimated
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.handshakes.report.groups import (
    HandshakeGroup,
    about_keys,
    handshake_groups,
    roles,
)
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import caveats, marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import label_below, legend_above, log_axis
from pqcycles.report.cost_wording import (
    statistic_name,
)
from pqcycles.report.frames import first, pages
from pqcycles.report.marks import Entry
from pqcycles.report.panels import MOST_ROWS, caveat_keys, dot_key, marked_dots, scheme_panels
from pqcycles.report.plot import Plot
from pqcycles.util.numbers import listed

_AT_LEAST = ">"  # the marker of a rate that is derived from an upper bound
_APART = 0.19  # of a row, each way, so that equal sides do not hide each other
_TITLES = {"sends_bytes": "bytes sent", "per_second": "handshakes per second"}


def handshake_plots(analysis: Analysis) -> Iterator[Plot]:
    for group in handshake_groups(analysis):
        statistic = statistic_name(combined_statistic(group.rows["statistic"]))
        titles = {"cost": f"{statistic} {first(group.rows, 'unit')}"} | _TITLES
        titles = {quantity: title for quantity, title in titles.items() if group.has(quantity)}
        keys: list[Entry] = [(dot_key(n), f"{r.work}: {r.players}") for n, r in enumerate(roles())]
        caption = (
            f"What each side pays for a handshake{group.on_machine}, in {group.costs}, with each KEM's fastest "
            "build, in order of total cost."
        ) + " Rates are for one core, by wall time." * ("per_second" in titles)
        caption += about_keys(group.alone)
        if not group.hybrids.empty:
            hybrid = f"hybrid with {listed(group.hybrids['hybrid_with'])}"
            keys.append((_ticks([], [], style.GREY), f"{hybrid} ({SUM_OF_PARTS})"))
            caption += f" A line leads to the {hybrid}, which is the {SUM_OF_PARTS}."
        keys += caveat_keys(group.alone, marks.cost_bound_key())
        if "per_second" in titles and caveats.any_bound(group.alone):
            keys.append((marks.marker_key(_AT_LEAST, style.INK, hollow=True), "lower bound"))
        for name, page in pages(f"handshakes{group.suffix}", group.alone, scheme=MOST_ROWS):
            labels = [wording.with_caveat(row) for row in each_row(page)]
            figure, panels = scheme_panels(labels, list(titles.values()))
            for panel, quantity in zip(panels, titles, strict=True):
                _draw(panel, group, quantity, page)
            legend_above(figure, keys)
            label_below(
                figure, "Lower is better" + ", except for the rate" * ("per_second" in titles)
            )
            yield Plot(name, caption, figure)


def _ticks(x: Iterable[float], y: Iterable[float], colour: str) -> Line2D:
    return Line2D(list(x), list(y), linestyle="", marker="|", markersize=4, color=colour)


def _draw(panel: Axes, group: HandshakeGroup, quantity: str, page: pd.DataFrame) -> None:
    keys = [f"{role.side}_{quantity}" for role in roles()]
    log_axis(panel, "x", group.rows[keys].to_numpy(float).ravel(), most_ticks=5)
    exact = quantity == "sends_bytes"
    hybrids = group.hybrids if exact else estimated(group.hybrids)
    for series, (role, key) in enumerate(zip(roles(), keys, strict=True)):
        rows = page.assign(
            y=np.arange(len(page)) + _APART * (2 * series - 1),
            quality="ok" if exact else page["quality"],
            upper_bound=False if exact else page[f"{role.side}_upper_bound"],
        )[page[key] > 0]
        marked_dots(panel, rows, key, series, marks.COST_BOUND if quantity == "cost" else _AT_LEAST)
        pairs = hybrids[hybrids[key] > 0].merge(rows, on="scheme", suffixes=("", "_alone"))
        if not pairs.empty:
            colour = style.PALETTE[series]
            panel.hlines(pairs["y"], pairs[f"{key}_alone"], pairs[key], color=colour, linewidth=0.6)
            panel.add_line(_ticks(pairs[key], pairs["y"], colour))
