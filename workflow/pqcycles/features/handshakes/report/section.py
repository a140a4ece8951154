"""The paper's section on who pays in a handshake."""

from collections.abc import Iterator

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import AS_GIVEN, estimates, is_noisy
from pqcycles.analysis.result import Analysis
from pqcycles.features.handshakes.report import tables
from pqcycles.features.handshakes.report.groups import RATIO, FigureGroup, sheets
from pqcycles.features.handshakes.report.tables import balance_table
from pqcycles.features.handshakes.tables import handshakes
from pqcycles.report import caveats
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.imported import given_section
from pqcycles.report.rows import rows_of
from pqcycles.util import numbers

_MOST_SHEETS = 4  # whose tables are set
_ADD_THE_PARTNER = (
    "Add it to the study's schemes, as the study "
    "\N{LEFT SINGLE QUOTATION MARK}handshake\N{RIGHT SINGLE QUOTATION MARK} does."
)


def handshake_sections(analysis: Analysis) -> Iterator[Section]:
    if not (found := sheets(analysis)):
        return
    shown = found[:_MOST_SHEETS]
    blocks: list[Block] = [
        " ".join([_roles(), *map(_imbalance, shown)]),
        " ".join(_limits(found)),
        Figures("handshakes"),
    ]
    for sheet in shown:
        blocks += [tables.alone_table(sheet), tables.hybrid_table(sheet)]
    yield Section("Who pays in a handshake", blocks)


def _roles() -> str:
    sides = handshakes().generating_side
    who = numbers.listed(f"the {side} in {protocol}" for protocol, side in sides.items())
    return (
        "With ephemeral keys, one side generates a key pair, sends the public key and "
        f"decapsulates: {who}. The other encapsulates and sends the ciphertext."
    )


def _ratio(row: Row) -> str:
    noisy = ", noisy" * is_noisy(row)
    return f"{numbers.ratio(row[RATIO])} ({row['scheme']}{noisy})"


def _imbalance(sheet: FigureGroup) -> str:
    if not (ordered := sorted(estimates(sheet.alone), key=lambda row: row[RATIO])):
        return f"The costs{sheet.where} are upper bounds, from which no ratio follows."
    span = _ratio(ordered[0])
    if len(ordered) > 1:
        span = f"from {span} to {_ratio(ordered[-1])}"
    left_out = caveats.left_out(sheet.alone, "scheme")
    return f"The ratio of the first side's cost to the other's{sheet.where} is {span}.{left_out}"


def _limits(found: list[FigureGroup]) -> Iterator[str]:
    yield "Only the key exchange counts: no certificate, signature, key schedule or network."
    lacks = {"sends_bytes": "sizes, so no bytes", "per_second": "wall time, so no rate"}
    for quantity, words in lacks.items():
        if not any(sheet.has(quantity) for sheet in found):
            yield f"These results have no {words} can be given."
    partner = handshakes().partner
    lacking = [
        sheet
        for sheet in found
        if not sheet.hybrids and any(row["mathematics"] != "classical" for row in sheet.alone)
    ]
    if lacking:
        where = numbers.listed(sheet.where.strip() for sheet in lacking)
        imported = all(row["quality"] == "imported" for sheet in lacking for row in sheet.alone)
        yield (
            f"There is no hybrid{f' {where}' * (len(lacking) < len(found))}, as that needs "
            f"{partner} timed in the same run on the same machine."
        )
        yield "Import its results with the others." if imported else _ADD_THE_PARTNER
    if len(found) > _MOST_SHEETS:
        yield f"The tables are of the first {_MOST_SHEETS} machines; tables/handshakes.csv has all."


def imported_sections(analysis: Analysis) -> Iterator[Section]:
    balance = rows_of(analysis, "balance") if "balance" in analysis.tables else []
    if given := [row for row in balance if row["statistic"] == AS_GIVEN]:
        yield given_section("Balance", balance_table(given))
