"""Reads every table of a text file or a workbook."""

from collections.abc import Mapping
from dataclasses import replace

from pqcycles.importing.entries import Entry, Found
from pqcycles.importing.tables.grid import Grid
from pqcycles.importing.tables.headings import columns_of
from pqcycles.importing.tables.sections import Section, sections_of
from pqcycles.importing.tables.stated_units import telling_remarks
from pqcycles.importing.tables.table import File, read_table

_LONGEST_TITLE = 60


def read_tables(grids: Mapping[str, Grid], options: Mapping[str, str], found: Found) -> bool:
    """Whether there is any table. `grids` are by sheet."""
    titles: list[tuple[str, int]] = []  # with the number of entries up to the end of that table
    for sheet, grid in grids.items():
        sections = sections_of(grid.lines)
        if grid.lines and not sections:
            found.notes.append(f"the sheet {sheet} has no table of results, and is left out.")
        file = File(grid.delimiter, telling_remarks(sections))
        for section in sections:
            if len(sections) > 1 and not _has_numbers(section):
                found.notes.append(f"the table at {section.heading.place} has no known result.")
                continue
            for entry in read_table(section, file, options, found):
                found.add(entry)
            titles.append((_title(section) or sheet or "table", len(found.entries)))
    _tell_apart(titles, found)
    return bool(titles)


def _has_numbers(section: Section) -> bool:
    names = ("", "scheme", "operation", "machine", "variant", "flags", "compiler", "kind")
    return any(c.unit or c.operation or c.holds not in names for c in columns_of(section.heading))


def _title(section: Section) -> str:
    headings = [line for line in section.above if line.text.startswith("#")] or section.above
    return headings[-1].text.strip("# ")[:_LONGEST_TITLE] if headings else ""


def _tell_apart(titles: list[tuple[str, int]], found: Found) -> None:
    """Tables that give one result different numbers are of different schemes, or else variants."""
    starts = [0, *(end for _, end in titles)]
    tables = [found.entries[start:end] for start, (_, end) in zip(starts, titles, strict=False)]
    if not _disagree(tables):
        return
    names = [title for title, _ in titles]
    if len(set(names)) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, start=1)]
    if any(entry.scheme for entry in found.entries):
        found.notes.append("its tables repeat results, so each is a variant named by its title.")
    found.entries = [
        replace(entry, variant=f"{entry.variant} {name}".strip())
        if entry.scheme and entry.subject == "summary"
        else replace(entry, position=position)
        for position, (name, entries) in enumerate(zip(names, tables, strict=True))
        for entry in entries
    ]


def _disagree(tables: list[list[Entry]]) -> bool:
    first: dict[object, tuple[int, float]] = {}
    for number, entries in enumerate(tables):
        for e in entries:
            names = e.scheme, e.operation, e.variant, e.machine, e.compiler, e.flags, e.unit
            for column, value in e.values.items() if e.subject == "summary" else ():
                table, earlier = first.setdefault((*names, column), (number, value))
                if table != number and earlier != value:
                    return True
    return False
