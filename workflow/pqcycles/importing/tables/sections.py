"""Divides a file into its tables, each with the remarks around it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from pqcycles.importing.entries import COSTS
from pqcycles.importing.tables.delimited import under_headings
from pqcycles.importing.tables.grid import Line, heads_a_table
from pqcycles.importing.tables.headings import columns_of, continues_heading, joined, known_columns
from pqcycles.importing.tables.numerals import is_absent

_NUMBER = re.compile(r"~*[-+]?[.,]?\d")


@dataclass
class Section:
    heading: Line
    above: list[Line]  # the remarks since the last table
    rows: list[Line] = field(default_factory=list)
    among: list[Line] = field(default_factory=list)  # the remarks between its rows
    below: list[Line] = field(default_factory=list)  # those that end the file
    foreign: list[Line] = field(default_factory=list)  # a following table that we do not know


def sections_of(lines: list[Line]) -> list[Section]:
    """If no heading names a scheme or an operation, one that has costs will do."""
    shaped = {id(line) for line, following in pairwise(lines) if heads_a_table(line, following)}
    headings = {id(line) for line in lines if known_columns(line)}
    if not headings or any(name.startswith("#") for name in lines[0].meanings):
        headings |= {id(line) for line in lines if id(line) in shaped and _has_costs(line)}
    sections: list[Section] = []
    remarks: list[Line] = []
    for line in lines:
        last = sections[-1] if sections else None
        if id(line) in headings:
            if not last or remarks or last.foreign or line.cells != last.heading.cells:
                sections.append(Section(line, remarks))
                remarks = []
        elif last and not last.rows and not remarks and (second := _second_heading(line, last)):
            last.heading = joined(last.heading, second)
        elif last and last.rows and id(line) in shaped and _is_filled(line):
            last.foreign.append(line)
        elif not last or _is_remark(line, last.heading):
            remarks.append(line)
        elif last.foreign or ((remarks or line.after_gap) and _may_be_heading(line)):
            last.foreign.append(line)
        else:
            last.among += remarks
            last.rows.append(line)
            remarks = []
    if sections:
        sections[-1].below = remarks
    return sections


def _has_costs(line: Line) -> bool:
    known = [one for one in columns_of(line) if one.is_known]
    return len(known) > 1 and any(c.operation or c.unit or c.holds in COSTS for c in known)


def _may_be_heading(line: Line) -> bool:
    return line.is_underlined or _has_only_words(line)


def _is_filled(line: Line) -> bool:
    return not any(map(is_absent, line.cells[1:-1])) and _has_only_words(line)


def _second_heading(line: Line, section: Section) -> Line | None:
    placed = under_headings(line, section.heading) if continues_heading(line) else None
    return placed if placed and placed.cells[0] == "" else None


def _has_numbers(line: Line) -> bool:
    return any(isinstance(cell, float) or _NUMBER.match(cell) for cell in line.cells)


def _has_only_words(line: Line) -> bool:
    return not _has_numbers(line) and not any(cell and is_absent(cell) for cell in line.cells)


def _is_remark(line: Line, heading: Line) -> bool:
    filled = sum(cell != "" for cell in line.cells)
    if filled == 1 or str(line.cells[0]).startswith("#"):
        return True
    # A sentence may happen to hold the delimiter.
    is_prose = bool(line.spans) or filled < sum(cell != "" for cell in heading.cells)
    return is_prose and not _has_numbers(line) and not line.after_gap
