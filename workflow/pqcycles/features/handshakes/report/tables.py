"""balance.csv and handshakes.csv as people read them."""

from collections.abc import Iterator, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.features.handshakes.report.groups import RATIO, FigureGroup, roles
from pqcycles.features.handshakes.tables import SUM_OF_PARTS
from pqcycles.report import caveats
from pqcycles.report import scheme_wording as wording
from pqcycles.report.document import Column, Table
from pqcycles.report.rows import rows_of
from pqcycles.report.table_builder import Cell, make_table, text, where_they_differ
from pqcycles.util import numbers

_SCHEME: Cell = (
    Column("scheme"),
    lambda row: wording.marked_scheme(row | {"scheme": wording.with_caveat(row)}),
)


def _build_cells(rows: Sequence[Row]) -> list[Cell]:
    named = [text("variant")] * any(row["variant"] for row in rows)
    return [_SCHEME, *named, *where_they_differ(rows, "compiler")]


def _ratio_cells(rows: Sequence[Row], key: str, heading: str, group: str = "") -> list[Cell]:
    def interval(row: Row) -> str:
        return numbers.ratio_interval(row[key], row[f"{key}_ci_low"], row[f"{key}_ci_high"])

    ratio: Cell = (Column(heading, True, group), lambda row: caveats.bare_ratio(row, key))
    return [ratio, *[(Column("95%", True, group), interval)] * any(map(interval, rows))]


def _side_cells(rows: Sequence[Row], side: str, unit: str, group: str) -> list[Cell]:
    """Only those that some row can fill."""

    def cell(key: str, heading: str) -> Cell:
        return Column(heading, True, group), lambda row: caveats.bare_cost(row, key)

    headings = {"cost": unit, "sends_bytes": "bytes", "per_second": "a second"}
    keys = {f"{side}_{quantity}": heading for quantity, heading in headings.items()}
    return [cell(key, heading) for key, heading in keys.items() if any(r[key] > 0 for r in rows)]


def _legend(rows: Sequence[Row]) -> str:
    sends = " Bytes are those that the side sends." * any(
        row["client_sends_bytes"] > 0 for row in rows
    )
    rate = " Handshakes a second are of one core, by wall time."
    return sends + rate * any(r["client_per_second"] > 0 for r in rows) + wording.marks_legend(rows)


def whole_tables(analysis: Analysis) -> Iterator[Table]:
    if "balance" not in analysis.tables:
        return
    if rows := rows_of(analysis, "balance"):
        yield balance_table(rows)
    if rows := rows_of(analysis, "handshakes"):
        units = numbers.listed(row["unit"] for row in rows)
        hybrids = any(row["hybrid_with"] for row in rows)
        cells = [*where_they_differ(rows, "machine", "unit", "statistic"), *_build_cells(rows)]
        cells += [*[text("hybrid_with", "hybrid with")] * hybrids, text("protocol")]
        for side in ("client", "server"):
            cells += _side_cells(rows, side, "cost", side)
        caption = f"What each side pays for a handshake, in {units}."
        caption += f" A hybrid is the {SUM_OF_PARTS}." * hybrids
        yield make_table("handshakes", caption + _legend(rows), cells, rows)


def balance_table(rows: Sequence[Row]) -> Table:
    # A ratio that was imported as such need not say what it is a ratio of.
    rows = [row if isinstance(row["statistic"], str) else row | {"statistic": ""} for row in rows]
    cells = [*where_they_differ(rows, "machine", "unit", "statistic"), *_build_cells(rows)]
    if any(row[RATIO] > 0 for row in rows):
        cells += _ratio_cells(rows, RATIO, "(keygen + decaps) / encaps")
    cells += _ratio_cells(rows, "decaps_over_encaps", "decaps / encaps")
    used = {row["statistic"] for row in rows}
    of = {"median": ", as ratios of medians", "mean": ", as ratios of means"}
    of_what = of.get(used.pop(), "") if len(used) == 1 else ""
    caption = f"The balance of each KEM{of_what}.{wording.marks_legend(rows, caveats.ON_A_BOUND)}"
    return make_table("balance", caption, cells, rows)


def _role_cells(sheet: FigureGroup, rows: Sequence[Row]) -> list[Cell]:
    return [
        cell for role in roles() for cell in _side_cells(rows, role.side, sheet.unit, role.work)
    ]


def _who() -> str:
    return " ".join(f"{role.work.capitalize()}: {role.players}." for role in roles())


def alone_table(sheet: FigureGroup) -> Table:
    rows = sheet.alone
    cells = [*_build_cells(rows), *_role_cells(sheet, rows), *_ratio_cells(rows, RATIO, "ratio")]
    caption = (
        f"What each side pays for a handshake{sheet.where}, in {sheet.costs}, with each KEM's "
        f"fastest build. {_who()} The ratio is of the first cost to the second.{_legend(rows)}"
    )
    return make_table(f"handshakes.alone{sheet.suffix}", caption, cells, rows)


def hybrid_table(sheet: FigureGroup) -> Table:
    rows = sheet.hybrids
    caption = (
        f"The same as a hybrid with {numbers.listed(row['hybrid_with'] for row in rows)}"
        f"{sheet.where}. Each figure is the {SUM_OF_PARTS}: no hybrid was timed as a whole."
        f"{wording.marks_legend(rows)}"
    )
    cells = [*_build_cells(rows), *_role_cells(sheet, rows)]
    return make_table(f"handshakes.hybrid{sheet.suffix}", caption, cells, rows)
