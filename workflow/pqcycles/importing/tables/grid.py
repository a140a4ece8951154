"""Lines of cells, and those of a workbook's sheets."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from pqcycles.importing.entries import MAX_ENTRIES, Unreadable, tidy
from pqcycles.importing.vocabulary import known_unit
from pqcycles.model.names import folded

MAX_COLUMNS = 200
MAX_UNPACKED = 64 * 2**20
MAX_LINES = 10 * MAX_ENTRIES

RULE = "rule"  # the place of a line of dashes
Cell = str | float
_NUMBER = re.compile(
    r"~*[-+]?[.,]?\d[\d.,' ]*(?:e[-+]?\d+)? ?(?:[^\W\d][\w/]{0,8}|%)?(?: ?[\u00b1(].*)?~*", re.I
)
_UNIT_OF_A_COLUMN = re.compile(r"(.+?) ?[(\[]([^()]+)[)\]]")


@dataclass(frozen=True)
class Line:
    place: str
    cells: list[Cell]
    after_gap: bool = False  # it follows a blank line
    spans: tuple[tuple[int, int], ...] = ()  # in aligned text, where each cell starts and ends
    meanings: Mapping[str, str] = field(default_factory=dict)  # of headings, from --columns
    places: tuple[str, ...] = ()  # of each cell, if the table was transposed
    is_underlined: bool = False

    def place_of(self, at: int) -> str:
        return self.places[at] if self.places else self.place

    @property
    def text(self) -> str:
        return " ".join(str(cell) for cell in self.cells if cell != "")


@dataclass(frozen=True)
class Grid:
    lines: list[Line]  # none is blank
    delimiter: str = ""


def filled_lines(
    rows: Iterable[tuple[str, Iterable[object]]], meanings: Mapping[str, str]
) -> list[Line]:
    """In aligned text, each cell is the match that found it."""
    lines, after_gap = list[Line](), False
    for count, (place, row) in enumerate(rows):
        if count > MAX_LINES:
            raise Unreadable(f"more than the limit of {MAX_LINES:,} rows. Import a part.")
        if place == RULE:
            lines[-1:] = [replace(line, is_underlined=not after_gap) for line in lines[-1:]]
            continue
        values = list(islice(row, MAX_COLUMNS))
        spans = tuple(value.span() for value in values if isinstance(value, re.Match))
        cells = [_cell(value[0] if isinstance(value, re.Match) else value) for value in values]
        if is_filled := any(cell != "" for cell in cells):
            lines.append(Line(place, cells, after_gap, spans, meanings))
        after_gap = not is_filled
    return lines


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = tidy("" if value is None else str(value))
    # How spreadsheets, and our own tables, keep a cell from being taken for a formula.
    quoted = re.fullmatch(r"=\"(.*)\"|'([-=+@\d].*)", text)
    return (quoted[1] or quoted[2] or "") if quoted else text


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or bool(_NUMBER.fullmatch(cell[:100]))


def heads_a_table(line: Line, following: Line) -> bool:
    """By its shape alone: words, and as many cells below them, of which one is a number."""
    is_words = sum(cell != "" for cell in line.cells) > 1 and not any(map(is_number, line.cells))
    is_alike = len(line.cells) == len(following.cells)
    return is_words and is_alike and any(map(is_number, following.cells))


def headed_blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines of each table that has this shape."""
    block: list[Line] = []
    for line, following in pairwise(lines):
        if not block and heads_a_table(line, following):
            block = [line]
        goes_on = not following.after_gap or any(map(is_number, following.cells))
        if block and goes_on and len(following.cells) == len(line.cells):
            block.append(following)
        elif block:
            yield block
            block = []
    if block:
        yield block


def transposed(lines: list[Line]) -> list[Line]:
    """Each table's columns become rows of schemes. Its corner becomes a title, for any unit in it."""
    result = {line.place: [line] for line in lines}
    for head, *rows in headed_blocks(lines):
        result |= {row.place: [] for row in rows}
        columns = zip(*(line.cells for line in (head, *rows)), strict=True)
        (corner, *labels), *others = columns
        places = (head.place, *(row.place for row in rows))
        own = [
            Line(head.place, [corner or "table"]),
            replace(head, cells=["scheme", *labels], spans=()),
        ]
        for name, *cells in (one for one in others if any(map(is_number, one[1:]))):
            if known_unit(str(name).strip("()[]")) or not any(map(str.isalnum, str(name))):
                raise Unreadable("this row has no scheme above each column. Add them.", head.place)
            named = _UNIT_OF_A_COLUMN.fullmatch(str(name))
            if named and known_unit(named[2]):
                name, cells = named[1], [f"{c} {named[2]}" if is_number(c) else c for c in cells]
            if head.meanings.get(folded(str(name))) != "ignore":
                own.append(Line(head.place, [name, *cells], places=places))
        result[head.place] = own
    return [line for own in result.values() for line in own]


def workbook_grids(content: bytes, meanings: Mapping[str, str]) -> dict[str, Grid]:
    """Returns the visible sheets by name. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    grids = {}
    try:
        if sum(i.file_size for i in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise Unreadable(f"it unpacks to more than the limit of {MAX_UNPACKED >> 20} MiB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs store wrong ones
                    rows = enumerate(sheet.iter_rows(values_only=True), start=1)
                    filled = ((f"sheet {sheet.title}, row {n}", r) for n, r in rows if any(r))
                    grids[sheet.title] = Grid(filled_lines(filled, meanings))
    except Unreadable:
        raise
    except Exception:  # a damaged workbook fails in many ways, in zipfile, XML and openpyxl
        raise Unreadable("not a valid .xlsx workbook. Save it as .xlsx or CSV.") from None
    return grids
