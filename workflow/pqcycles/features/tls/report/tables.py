"""The readable tables of handshakes."""

from collections.abc import Callable, Iterator

import pandas as pd

from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.rows import Row
from pqcycles.features.tls.cases import CLASSICAL, SIDES
from pqcycles.features.tls.report.setting import SEGMENT_BYTES, WINDOW_BYTES, Setting, settings
from pqcycles.report import caveats
from pqcycles.report.document import Bold, Table
from pqcycles.report.frames import in_order
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import (
    Cell,
    across,
    build_table,
    formatted,
    interval,
    named,
    numeric,
    side_by_side,
    text,
)
from pqcycles.report.view import View
from pqcycles.util import numbers

_WORDS = prose_of(__file__, CLASSICAL=CLASSICAL, SEGMENT_BYTES=SEGMENT_BYTES)
_HANDSHAKE, _LIBRARY = text("handshake"), named("library", "library")


def signed(value: float) -> str:
    """A difference of costs, whose last digits mean nothing."""
    return numbers.NONE if pd.isna(value) else _sign(value) + numbers.compact(abs(value))


def signed_whole(value: float) -> str:
    return numbers.NONE if pd.isna(value) else f"{_sign(value)}{abs(value):,.0f}"


def _sign(value: float) -> str:
    return "+" if value > 0 else "\N{MINUS SIGN}" if value < 0 else ""


def _derived(heading: str, key: str, show: Callable[[float], str]) -> Cell:
    def write(row: Row) -> str:
        return caveats.marked(caveats.ON_A_BOUND if is_bound(row) else "", show(row[key]))

    return numeric(heading, write)


def _per_side(cells: list[Cell]) -> list[Cell]:
    return [cell for side in SIDES for cell in across(cells, side, side=side)]


def full_tables(view: View) -> Iterator[Table]:
    for setting in settings(view):
        cells = [
            numeric(setting.unit, lambda row: caveats.cost(row, "cost")),
            numeric("95%", lambda row: numbers.count_interval(row["ci_low"], row["ci_high"])),
            formatted("bytes", "sends_bytes", numbers.whole),
            _derived("per second", "per_second", numbers.count),
        ]
        yield _by_library(f"tls{setting.suffix}", _WORDS.full(setting), setting.rows, cells)


def _by_library(name: str, caption: str, rows: pd.DataFrame, cells: list[Cell]) -> Table:
    every = [_HANDSHAKE, _LIBRARY, *_per_side(cells)]
    return build_table(name, caption, rows, every, line_per=["handshake", "library"], nested=1)


def extra_table(setting: Setting) -> Table:
    cells = [
        numeric("ratio", lambda row: caveats.ratio(row, "relative")),
        numeric("95%", lambda row: interval(row, "relative")),
        _derived("key exchange", "key_exchange_cost", signed),
        _derived("signatures", "signature_cost", signed),
        formatted("bytes", "extra_bytes", signed_whole),
    ]
    return _by_library(f"tls_extra{setting.suffix}", _WORDS.extra(setting), setting.extras, cells)


def library_table(setting: Setting) -> Table:
    def cost(row: Row) -> str:
        shown = caveats.marked(caveats.mark(row, caveats.AT_MOST), numbers.compact(row["cost"]))
        return Bold(shown) if row["rank"] == 1 else shown

    rows = in_order(setting.rows, "side", SIDES)
    costs = side_by_side([numeric("cost", cost)], "library", setting.libraries)
    cells = [text("side"), _HANDSHAKE, *costs]
    name, caption = f"tls.libraries{setting.suffix}", _WORDS.libraries(setting)
    return build_table(name, caption, rows, cells, line_per=["side", "handshake"], nested=1)


def flight_table(setting: Setting) -> Table:
    rows = setting.flights
    cells = [
        _HANDSHAKE,
        formatted("bytes", "first_flight_bytes", numbers.whole),
        formatted("segments", "segments", numbers.whole),
        text("fits", lambda row: "yes" if row["first_flight_bytes"] <= WINDOW_BYTES else "no"),
    ]
    return build_table(f"tls.flights{setting.suffix}", _WORDS.flights(), rows, cells)


def sum_table(setting: Setting, rows: pd.DataFrame) -> Table:
    cells = [
        _derived("share", "share", numbers.whole_percent),
        _derived("extra, by parts", "key_exchange_by_parts", signed),
        _derived("extra, real", "key_exchange_cost", signed),
    ]
    return _by_library(f"tls_sums{setting.suffix}", _WORDS.sums(setting, rows), rows, cells)


def balance_table(setting: Setting, rows: pd.DataFrame) -> Table:
    ratio = numeric("ratio", lambda row: caveats.ratio(row, "balance"))
    cells = [_HANDSHAKE, *side_by_side([ratio], "library", setting.libraries)]
    name, caption = f"tls.balance{setting.suffix}", _WORDS.balance(setting, rows)
    return build_table(name, caption, rows, cells, line_per=["handshake"])
