"""Reads every table of a text file or a workbook."""

from collections.abc import Mapping
from dataclasses import replace

from pqcycles.importing.entries import COSTS, MEASUREMENT, Found, Unreadable, quoted
from pqcycles.importing.tables.grid import Grid, Line, headed_blocks, is_number, transposed
from pqcycles.importing.tables.headings import NAMES, column, column_meanings, columns_of
from pqcycles.importing.tables.sections import Section, sections_of
from pqcycles.importing.tables.stated_units import telling_remarks
from pqcycles.importing.tables.table import File, read_table
from pqcycles.importing.vocabulary import known_operation
from pqcycles.model.names import folded

_LONGEST_TITLE = 60


def read_tables(grids: Mapping[str, Grid], found: Found) -> None:
    """`grids` are by sheet."""
    blocks = [block for grid in grids.values() for block in headed_blocks(grid.lines)]
    if blocks:
        found.advice = _advice_on(max(blocks, key=_promise))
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


def _promise(block: list[Line]) -> tuple[bool, int]:
    cells = [*block[0].cells, *(line.cells[0] for line in block)]
    return any(known_operation(word) for cell in cells for word in str(cell).split()), len(block)


def _advice_on(block: list[Line]) -> Unreadable:
    """The options are a likely start, which the user confirms or corrects."""
    heading, *rows = block
    columns = columns_of(heading)
    text = f"The headings at {heading.place} are {quoted(filter(None, heading.cells), 20)}."
    has_costs = any(one.operation or one.holds in COSTS for one in columns)
    if not has_costs and sum(bool(column(0, str(row.cells[0])).operation) for row in rows) > 1:
        return Unreadable(f"{text} If the schemes are in columns:", option="--transpose")
    held = {"operation" if one.operation else one.holds for one in columns}
    lacking = [name for name in ("scheme", "operation") if name not in held]
    lacking += [] if has_costs or any(one.unit for one in columns) else ["median"]
    option = ",".join(f"{name}=HEADING" for name in lacking) or "MEANING=HEADING"
    meanings = "scheme, operation, variant, machine, trial, median, mean, keygen, sign or ignore"
    return Unreadable(f"{text} Say which is which ({meanings}):", option=f"--columns '{option}'")


def _has_results(section: Section) -> bool:
    columns = columns_of(section.heading)
    return any(c.unit or c.operation or c.holds not in ("", *NAMES.values()) for c in columns)


def _title(section: Section) -> str:
    headings = [line for line in section.above if line.text.startswith("#")] or section.above
    return headings[-1].text.strip("# ")[:_LONGEST_TITLE] if headings else ""
