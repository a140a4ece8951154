"""Reads every table of a text file or a workbook."""

from collections.abc import Mapping
from dataclasses import replace

from pqcycles.importing.entries import MEASUREMENT, Found, Unreadable, quoted
from pqcycles.importing.tables.grid import Grid, Line, headed_blocks, is_number, transposed
from pqcycles.importing.tables.headings import NAMES, column, column_meanings, columns_of
from pqcycles.importing.tables.sections import Section, sections_of
from pqcycles.importing.tables.stated_units import telling_remarks
from pqcycles.importing.tables.table import File, read_table
from pqcycles.model.names import folded

_LONGEST_TITLE = 60


def read_tables(grids: Mapping[str, Grid], found: Found) -> None:
    """`grids` are by sheet."""
    blocks = [block for grid in grids.values() for block in headed_blocks(grid.lines)]
    if blocks:
        found.advice = _advice_on(max(blocks, key=_has_operations), found.options)
    part, headings = 0, set()
    for sheet, grid in grids.items():
        sections = sections_of(
            transposed(grid.lines) if "transpose" in found.options else grid.lines
        )
        headings |= {folded(str(cell)) for own in sections for cell in own.heading.cells}
        no_results = {line.place for line, *_ in blocks} | {own.heading.place for own in sections}
        found.measured += [
            line.place
            for line in grid.lines
            if line.place not in no_results
            and (any(map(is_number, line.cells)) or MEASUREMENT.search(line.text[:2000]))
        ]
        file = File(grid.delimiter, telling_remarks(sections))
        for section in (own for own in sections if len(sections) == 1 or _has_results(own)):
            title = _title(section) or sheet or "table"
            for entry in read_table(section, file, found):
                found.add(replace(entry, part=part, title=title))
            part += 1
    mapped = column_meanings(found.options.get("columns", ""))
    headings |= {folded(str(cell)) for line, *_ in blocks for cell in line.cells}
    if absent := [name for name in mapped if name not in headings and name[0] != "#"]:
        raise found.advised(f"--columns names {quoted(absent)}, which is not among its headings.")
    if blocks and not part:
        raise found.advised("its table is not understood.")


def _has_operations(block: list[Line]) -> bool:
    cells = [*block[0].cells, *(line.cells[0] for line in block)]
    return any(column(0, str(cell)).operation for cell in cells)


def _advice_on(block: list[Line], options: Mapping[str, str]) -> Unreadable:
    """Every option that the table seems to need, so that one more command is enough."""
    heading, *rows = block
    headings = (cell or f"#{at}" for at, cell in enumerate(heading.cells, 1) if cell or at == 1)
    text = f"The headings at {heading.place} are {quoted(headings, 20)}."
    columns, labels = columns_of(heading), [column(0, str(row.cells[0])) for row in rows]
    needed = []
    if sum(bool(one.operation) for one in labels) > 1 and not any(c.is_known for c in columns[1:]):
        columns, needed = [column(0, "scheme"), *labels], ["--transpose"]
    held = {
        *options,
        *(one.holds for one in columns),
        *("operation" for c in columns if c.operation),
    }
    lacking = [name for name in ("scheme", "operation") if name not in held]
    if held.isdisjoint(["median", "mean"]) and not any(c.operation or c.unit for c in columns):
        lacking.append("median")
    elif held.isdisjoint(["median", "mean", "values", "trial"]):
        needed.append("--values STATISTIC")
    if (
        "scheme" in lacking
        and all(is_number(row.cells[0]) for row in rows)
        and not columns[0].holds
    ):
        needed.append("--scheme NAME,NAME")
    if lacking or not needed:
        needed.append(f"--columns '{','.join(f'{n}=HEADING' for n in lacking or ['MEANING'])}'")
        text += (
            " --columns says which is the scheme, operation, variant, machine, trial, median, mean "
            "or keygen, or to ignore. Give --scheme or --operation if no column has it."
        )
    return Unreadable(f"{text} Complete this:", option=" ".join(needed))


def _has_results(section: Section) -> bool:
    columns = columns_of(section.heading)
    return any(c.unit or c.operation or c.holds not in ("", *NAMES.values()) for c in columns)


def _title(section: Section) -> str:
    remarks = [line for line in section.above if any(map(str.isalnum, line.text))]
    headings = [line for line in remarks if line.text.startswith("#")] or remarks
    return headings[-1].text.strip("# ")[:_LONGEST_TITLE] if headings else ""
