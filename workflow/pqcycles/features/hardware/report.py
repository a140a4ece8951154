"""The tables and sections of hardware counters and of energy."""

import math
from collections.abc import Iterator, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.document import Block, Bullets, Column, Section, Table
from pqcycles.report.parts import ReportParts
from pqcycles.report.rows import rows_of
from pqcycles.report.table_builder import Cell, make_table, text, where_they_differ
from pqcycles.util import numbers

_MOST_ROWS = 60  # in the paper
_MOST_REASONS = 6
_EVENTS = {
    "cycles": "cycles",
    "instructions": "instructions",
    "instructions_per_cycle": "IPC",
    "l1d_misses": "L1D misses",
    "l1i_misses": "L1I misses",
    "llc_misses": "LLC misses",
    "branches": "branches",
    "branch_misses": "branch misses",
    "task_clock_ns": "CPU ns",
    "page_faults": "page faults",
}
_DOMAINS = {"package": "package", "dram": "DRAM"}
_HOW_COUNTED = (
    "Events were counted through perf_event, in user space only, in processes apart from the "
    "timing. What reading the counters costs is subtracted, and a multiplexed count is never used."
)
_HOW_METERED = (
    "Energy was read from RAPL, in processes apart from the timing. It is what the whole package "
    "draws above idle while one core works, so it includes keeping the package awake. The energy "
    "of preparing inputs is measured and subtracted too."
)


def _rows(analysis: Analysis, name: str) -> list[Row]:
    return rows_of(analysis, name) if name in analysis.tables else []


def _known(rows: Sequence[Row], key: str) -> list[Row]:
    return [row for row in rows if math.isfinite(row[key])]


def _place(rows: Sequence[Row]) -> list[Cell]:
    build = [*map(text, ("scheme", "operation", "variant")), *where_they_differ(rows, "compiler")]
    return [*where_they_differ(rows, "machine"), *build]


def _counter_table(rows: Sequence[Row], note: str = "") -> Table | None:
    def cell(key: str) -> Cell:
        return Column(_EVENTS[key], True), lambda row: numbers.count(round(row[key], 2))

    if not (cells := [cell(key) for key in _EVENTS if _known(rows, key)]):
        return None
    caption = f"Events in a typical call. tables/counters.csv has their 95% intervals.{note}"
    return make_table("counters", caption, [*_place(rows), *cells], rows)


def _energy_cells(domain: str) -> list[Cell]:
    def value(row: Row) -> str:
        if row[f"{domain}_ci_low"] <= 0 or row[f"{domain}_uj"] <= 0:
            return "\N{ALMOST EQUAL TO} idle"
        noisy = row["quality"] == "noisy" and math.isfinite(row[f"{domain}_uj"])
        return numbers.count(row[f"{domain}_uj"]) + numbers.NOISY * noisy

    def interval(row: Row) -> str:
        return _signed_interval(row[f"{domain}_ci_low"], row[f"{domain}_ci_high"])

    group = _DOMAINS[domain]
    return [(Column("µJ", True, group), value), (Column("95%", True, group), interval)]


def _signed_interval(low: float, high: float) -> str:
    """With three digits of its larger end, which may be far below 1."""
    return numbers.signed_interval(low, high, max(abs(low), abs(high)))


def _energy_table(rows: Sequence[Row], note: str = "") -> Table | None:
    cells = [c for name in _DOMAINS if _known(rows, f"{name}_uj") for c in _energy_cells(name)]
    if not cells:
        return None
    noisy = f" {numbers.NOISY} Noisy." * any(row["quality"] == "noisy" for row in rows)
    caption = (
        "Mean energy of a call above idle, in microjoules. \N{ALMOST EQUAL TO} idle: the interval "
        f"reaches zero.{noisy}{note}"
    )
    return make_table("energy", caption, [*_place(rows), *cells], rows)


def _whole_tables(analysis: Analysis) -> Iterator[Table]:
    made = _counter_table(_rows(analysis, COUNTERS)), _energy_table(_rows(analysis, ENERGY))
    yield from filter(None, made)


def _for_paper(rows: list[Row], name: str) -> tuple[list[Row], str]:
    if len(rows) <= _MOST_ROWS:
        return rows, ""
    shown = ([row for row in rows if row["operation"] in END_TO_END] or rows)[:_MOST_ROWS]
    return shown, f" These are {len(shown)} of the {len(rows)} rows of tables/{name}.csv."


def _gaps(rows: Sequence[Row], name: str, *, nothing: bool) -> list[Block]:
    gaps = grouped_rows((row for row in rows if row["reason"]), "reason")
    if not gaps:
        return []
    items = [
        f"{reason} ({numbers.plural(len(own), 'row')}, on {numbers.listed(r['machine'] for r in own)})."
        for (reason,), own in list(gaps.items())[:_MOST_REASONS]
    ]
    empty = "Nothing could be read, so the columns" if nothing else "Some cells"
    return [
        f"{empty} of tables/{name}.csv are empty. On the machine that measured, "
        "\N{LEFT SINGLE QUOTATION MARK}pqcycles doctor\N{RIGHT SINGLE QUOTATION MARK} says what to "
        "ask an administrator for.",
        Bullets(items),
    ]


def _idle_power(rows: Sequence[Row]) -> Iterator[str]:
    for (machine,), own in grouped_rows(_known(rows, "package_idle_watts"), "machine").items():
        watts, seconds = (
            [row[key] for row in own] for key in ("package_idle_watts", "window_seconds")
        )
        yield (
            f"On {machine} the idle package drew {numbers.count(sum(watts) / len(watts))} W, and "
            f"windows lasted {min(seconds):.2g} s or more."
        )


def _sections(analysis: Analysis) -> Iterator[Section]:
    if rows := _rows(analysis, COUNTERS):
        table = _counter_table(*_for_paper(rows, COUNTERS))
        blocks: list[Block] = [_HOW_COUNTED, table] if table else []
        yield Section("Hardware counters", [*blocks, *_gaps(rows, COUNTERS, nothing=not table)])
    if rows := _rows(analysis, ENERGY):
        table = _energy_table(*_for_paper(rows, ENERGY))
        blocks = [" ".join([_HOW_METERED, *_idle_power(rows)]), table] if table else []
        yield Section("Energy", [*blocks, *_gaps(rows, ENERGY, nothing=not table)])


REPORT = ReportParts(tables=[_whole_tables], sections=[_sections])
