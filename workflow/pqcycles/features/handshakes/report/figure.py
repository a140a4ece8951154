"""The cost, bytes and rate of both sides of a handshake, with one row per KEM."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.handshakes.protocols import handshakes
from pqcycles.features.handshakes.report.groups import (
    HandshakeGroup,
    about_keys,
    handshake_groups,
    roles,
)
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import caveats, marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import log_axis
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.frames import first, pages
from pqcycles.report.panels import MOST_ROWS, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View

_WORDS = prose_of(__file__, about_keys=about_keys, handshakes=handshakes, SUM_OF_PARTS=SUM_OF_PARTS)
_AT_LEAST = marks.Bound(">", "lower bound")  # of a rate that is derived from an upper bound
_TITLES = {"sends_bytes": "bytes sent", "per_second": "handshakes per second"}


def handshake_plots(view: View) -> Iterator[Plot]:
    for group in handshake_groups(view):
        statistic = statistic_name(combined_statistic(group.rows["statistic"]))
        titles = {"cost": f"{statistic} {first(group.rows, 'unit')}"} | _TITLES
        titles = {quantity: title for quantity, title in titles.items() if group.has(quantity)}
        has_rates = "per_second" in titles
        shown = _with_own_row(group)
        keys = marks.series_keys(_sides(shown, "cost"))
        if not group.undefined.empty:
            keys.append((marks.marker_key("|", style.GREY), _WORDS.hybrid_key(group.undefined)))
        keys += marks.caveat_keys(shown, marks.COST_BOUND)
        if has_rates and caveats.any_bound(shown):
            keys.append(_AT_LEAST.key)
        parts = [(title, _sides(shown, quantity)) for quantity, title in titles.items()]
        for name, page in pages(f"handshakes{group.suffix}", shown, scheme=MOST_ROWS):
            names = list(map(_name, each_row(page)))
            figure, panels = row_panels(parts, "scheme", list(page["scheme"]), names=names)
            for (axes, rows), quantity in zip(panels, titles, strict=True):
                _draw(axes, rows.query("value > 0"), group, quantity)
            explain(figure, keys, _WORDS.axis(has_rates), view.where(page))
            yield Plot(name, _WORDS.caption(group, has_rates), figure)


def _with_own_row(group: HandshakeGroup) -> pd.DataFrame:
    """Each KEM alone, and each hybrid that TLS defines. `scheme` names the row."""
    rows = group.rows.drop(group.undefined.index)
    hybrid = rows["scheme"] + " + " + rows["hybrid_with"]
    return rows.assign(
        kem=rows["scheme"], scheme=hybrid.where(rows["hybrid_with"] != "", rows["scheme"])
    )


def _name(row: Row) -> str:
    if not row["hybrid_with"]:
        return wording.with_caveat(row)
    return _WORDS.hybrid_name(row)


def _sides(rows: pd.DataFrame, quantity: str) -> pd.DataFrame:
    """One row for each side, with its `value`."""
    sides = (
        rows.assign(
            role=str(role),
            value=rows[f"{role.side}_{quantity}"],
            upper_bound=rows[f"{role.side}_upper_bound"],
        )
        for role in roles()
    )
    return marks.in_series(pd.concat(sides, ignore_index=True), "role", legend=str)


def _draw(panel: Axes, rows: pd.DataFrame, group: HandshakeGroup, quantity: str) -> None:
    log_axis(panel, "x", _sides(group.rows, quantity)["value"], most_ticks=5)
    if is_exact := quantity == "sends_bytes":
        rows = rows.assign(quality="ok", upper_bound=False)
    marks.dots(panel, rows, "value", bound=marks.COST_BOUND if quantity == "cost" else _AT_LEAST)
    hybrids = _sides(group.undefined if is_exact else estimated(group.undefined), quantity)
    pairs = rows.merge(hybrids.query("value > 0"), on=["scheme", "role"], suffixes=("", "_hybrid"))
    if not pairs.empty:
        places, ends, colours = pairs["place"], pairs["value_hybrid"], list(pairs["colour"])
        panel.hlines(places, pairs["value"], ends, colours, linewidth=0.6)
        panel.scatter(ends, places, 16, colours, marker="|", linewidth=1)
