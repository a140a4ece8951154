"""Splits text into cells, by the delimiter under which some line is a table's heading."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from pqcycles.importing.entries import Unreadable
from pqcycles.importing.tables.grid import RULE, Cell, Grid, Line, filled_lines, headed_blocks
from pqcycles.importing.tables.headings import MAY_BE_HEADING, known_columns

ALIGNED, SPACED = "  ", " "  # columns that several spaces separate, or a single one
_DELIMITERS = ("|", "\t", ";", ",", ALIGNED)
_CELL = {ALIGNED: re.compile(r"\S+(?: \S+)*"), SPACED: re.compile(r"\S+")}
_MOST_CANDIDATES, _MOST_SEARCHED = 500, 200_000  # lines, and characters


def text_grid(text: str, meanings: Mapping[str, str]) -> Grid:
    delimiter = _delimiter(text, meanings)
    return Grid(filled_lines(_rows(text, delimiter), meanings), delimiter)


def _rows(text: str, delimiter: str) -> Iterator[tuple[str, Iterable[object]]]:
    if delimiter == "|" or delimiter in _CELL:
        # Markdown and aligned text quote nothing, and have rules between their rows.
        for number, line in enumerate(io.StringIO(text), start=1):
            if line.strip() and not line.strip("|+-=: \t\n"):
                yield RULE, ()
            elif delimiter == "|":
                yield f"line {number}", line.strip().removeprefix("|").split("|")
            else:
                yield (
                    f"line {number}",
                    _CELL[delimiter].finditer(line.replace("\t", " \t").expandtabs()),
                )
        return
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((f"line {reader.line_num}", row) for row in reader)
    except csv.Error as error:
        raise Unreadable(f"{error}. Is a quote left open?", f"line {reader.line_num}") from None


def _delimiter(text: str, meanings: Mapping[str, str]) -> str:
    """That of the first heading that we know, or else that which gives the longest table."""
    if declared := re.match(r'"?sep=([,;\t|])', text):
        return declared[1]
    lines = [line[:4000] for line in text.split("\n") if MAY_BE_HEADING.search(line[:4000])]

    def known(line: str, delimiter: str) -> int:
        return sum(map(known_columns, filled_lines(_rows(line, delimiter), meanings)))

    for line in lines[:_MOST_CANDIDATES]:
        if known(line, best := max(_DELIMITERS, key=lambda own: known(line, own))):
            # Several tabs in a row line the columns up, and do not mark empty cells.
            return ALIGNED if best == "\t" and "\t\t" in line.strip() else best
    sizes = {",": 0}
    for delimiter in _DELIMITERS:
        with suppress(Unreadable):
            blocks = headed_blocks(filled_lines(_rows(text[:_MOST_SEARCHED], delimiter), {}))
            sizes[delimiter] = max((len(own) * len(own[0].cells) for own in blocks), default=0)
    if any(known(line, SPACED) for line in lines[:_MOST_CANDIDATES]):
        return SPACED
    return max(sizes, key=sizes.__getitem__)


def under_headings(line: Line, heading: Line) -> Line | None:
    """Puts the cells of aligned text in their columns. None if a cell is under no single heading."""
    if not line.spans or len(line.cells) >= len(heading.cells):
        return line
    cells: list[Cell] = [""] * len(heading.cells)
    for cell, (start, end) in zip(line.cells, line.spans, strict=True):
        above = [at for at, span in enumerate(heading.spans) if start < span[1] and span[0] < end]
        if len(above) != 1 or cells[above[0]] != "":
            return None
        cells[above[0]] = cell
    return replace(line, cells=cells, spans=())
