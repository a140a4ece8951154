"""Suggests every option that a table seems to need, so that one more command is enough."""

from collections.abc import Collection, Sequence

from pqcycles.importing.entries import quoted
from pqcycles.importing.tables.grid import Line, is_number
from pqcycles.importing.tables.headings import column, columns_of


def advice_on(tables: Sequence[list[Line]], given: Collection[str]) -> tuple[str, str]:
    """The headings of the first table that has an operation in it, and the options."""
    heading, *rows = max(tables, key=_has_operations)
    headings = (cell or f"#{at}" for at, cell in enumerate(heading.cells, 1) if cell or at == 1)
    text, needed = f"The headings at {heading.place} are {quoted(headings, 20)}.", []
    columns, labels = columns_of(heading), [column(0, str(row.cells[0])) for row in rows]
    is_turned = sum(bool(c.operation) for c in labels) > 1 and not any(
        c.is_known for c in columns[1:]
    )
    if is_turned or "transpose" in given:
        columns, needed = [column(0, "scheme"), *labels], ["--transpose"]
        text += " If they are implementations, add --columns 'variant=#1' and --scheme."
    held = {*given, *(c.holds for c in columns), *("operation" for c in columns if c.operation)}
    lacking = [name for name in ("scheme", "operation") if name not in held]
    if held.isdisjoint(["median", "mean"]) and not any(c.operation or c.unit for c in columns):
        lacking.append("median")
    elif held.isdisjoint(["median", "mean", "values", "trial"]):
        needed.append("--values STATISTIC")
    if "scheme" in lacking and not columns[0].holds and is_number(rows[0].cells[0]):
        needed.append("--scheme NAME,NAME")
    if lacking or not needed:
        meanings = ",".join(f"{name}=HEADING" for name in lacking or ["MEANING"])
        needed.append(f"--columns '{meanings}'")
        text += (
            " --columns says which is the scheme, operation, variant, machine, trial, median, mean "
            "or keygen, or to ignore. Give --scheme or --operation if no column has it."
        )
    return text, " ".join(needed)


def _has_operations(table: list[Line]) -> bool:
    cells = [*table[0].cells, *(line.cells[0] for line in table)]
    return any(column(0, str(cell)).operation for cell in cells)
