"""Reads every table of a text file or a workbook."""

from collections.abc import Mapping
from dataclasses import replace

from pqcycles.importing.entries import MEASUREMENT, Found, NotUnderstood, quoted
from pqcycles.importing.tables.advice import advice_on
from pqcycles.importing.tables.grid import Grid, headed_blocks, is_number, transposed
from pqcycles.importing.tables.headings import NAMES, column_meanings, columns_of
from pqcycles.importing.tables.sections import Section, sections_of
from pqcycles.importing.tables.stated_units import telling_remarks
from pqcycles.importing.tables.table import File, read_table
from pqcycles.model.names import folded

_LONGEST_TITLE = 60


def read_tables(grids: Mapping[str, Grid], found: Found) -> None:
    """`grids` are by sheet."""
    blocks = [block for grid in grids.values() for block in headed_blocks(grid.lines)]
    if blocks:
        found.advice = advice_on(blocks, found.options)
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
        raise NotUnderstood(f"--columns names {quoted(absent)}, which is not among its headings.")


def _has_results(section: Section) -> bool:
    columns = columns_of(section.heading)
    return any(c.unit or c.operation or c.holds not in ("", *NAMES.values()) for c in columns)


def _title(section: Section) -> str:
    remarks = [line for line in section.above if any(map(str.isalnum, line.text))]
    headings = [line for line in remarks if line.text.startswith("#")] or remarks
    return headings[-1].text.strip("# ")[:_LONGEST_TITLE] if headings else ""
