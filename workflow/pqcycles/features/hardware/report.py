"""The tables and sections of hardware counters and of energy."""

import math
from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.quality import is_noisy
from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.frames import finite, outermost
from pqcycles.report.parts import ReportParts
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import Cell, build_table, differing, formatted, numeric, text
from pqcycles.report.view import View
from pqcycles.util import numbers

_WORDS = prose_of(__file__)
_MOST_ROWS = 60  # in the paper
_EVENTS = {
    "cycles": "Cycles",
    "instructions": "Instructions",
    "instructions_per_cycle": "IPC",
    "l1d_misses": "L1D misses",
    "l1i_misses": "L1I misses",
    "llc_misses": "LLC misses",
    "branches": "Branches",
    "branch_misses": "Branch misses",
    "task_clock_ns": "CPU ns",
    "page_faults": "Page faults",
}
_DOMAINS = {"package": "Package", "dram": "DRAM"}


def _counter_cells(rows: pd.DataFrame) -> list[Cell]:
    return [
        formatted(heading, key, lambda count: numbers.count(round(count, 2)))
        for key, heading in _EVENTS.items()
        if not finite(rows, key).empty
    ]


def _domain_cells(domain: str) -> list[Cell]:
    def value(row: Row) -> str:
        if row[f"{domain}_ci_low"] <= 0 or row[f"{domain}_uj"] <= 0:
            return "\N{ALMOST EQUAL TO} idle"
        noisy = is_noisy(row) and math.isfinite(row[f"{domain}_uj"])
        return numbers.count(row[f"{domain}_uj"]) + (numbers.NOISY if noisy else "")

    def ends(row: Row) -> str:
        """With three digits of the larger end, which may be far below 1."""
        low, high = row[f"{domain}_ci_low"], row[f"{domain}_ci_high"]
        return numbers.signed_interval(low, high, max(abs(low), abs(high)))

    return [numeric("µJ", value, _DOMAINS[domain]), numeric("95%", ends, _DOMAINS[domain])]


def _energy_cells(rows: pd.DataFrame) -> list[Cell]:
    domains = (name for name in _DOMAINS if not finite(rows, f"{name}_uj").empty)
    return [cell for name in domains for cell in _domain_cells(name)]


def _table(view: View, name: str, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are some or all of that pass's. There is no table if nothing could be read."""
    if not rows.empty and (values := (_energy_cells if name == ENERGY else _counter_cells)(rows)):
        cells = [*differing(rows, "machine"), *map(text, ("Scheme", "Operation", "Variant"))]
        cells += [*differing(rows, "compiler"), *values]
        yield build_table(name, _WORDS.caption(view, name, rows), rows, cells)


def _tables(view: View) -> Iterator[Table]:
    for name in (COUNTERS, ENERGY):
        yield from _table(view, name, view.table(name))


def _sections(view: View) -> Iterator[Section]:
    for name, heading, method in (
        (COUNTERS, "Hardware counters", _WORDS.how_counted),
        (ENERGY, "Energy", _WORDS.how_metered),
    ):
        if not (rows := view.table(name)).empty:
            shown = rows if len(rows) <= _MOST_ROWS else outermost(rows).head(_MOST_ROWS)
            tables = list(_table(view, name, shown))
            blocks: list[Block] = [method(view, rows)] if tables else []
            blocks += [_WORDS.gaps(name, rows, bool(tables)), *tables]
            yield Section(heading, blocks, "hardware")


REPORT = ReportParts(tables=[_tables], sections=[_sections])
