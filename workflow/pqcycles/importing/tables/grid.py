"""Lines of cells, and those of a workbook's sheets."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from pqcycles.importing.entries import MAX_ENTRIES, Unreadable, tidy

MAX_COLUMNS = 200
MAX_UNPACKED = 64 * 2**20
MAX_LINES = 10 * MAX_ENTRIES

Cell = str | float


@dataclass(frozen=True)
class Line:
    place: str
    cells: list[Cell]
    after_gap: bool = False  # it follows a blank line
    spans: tuple[tuple[int, int], ...] = ()  # in aligned text, where each cell starts and ends

    @property
    def text(self) -> str:
        return " ".join(str(cell) for cell in self.cells if cell != "")


@dataclass(frozen=True)
class Grid:
    lines: list[Line]  # none is blank
    delimiter: str = ""


def filled_lines(rows: Iterable[tuple[str, Iterable[object]]]) -> list[Line]:
    """In aligned text, each cell is the match that found it."""
    lines, after_gap = [], False
    for count, (place, row) in enumerate(rows):
        if count > MAX_LINES:
            raise Unreadable(f"more than the limit of {MAX_LINES:,} rows. Import a part.")
        values = list(islice(row, MAX_COLUMNS))
        spans = tuple(value.span() for value in values if isinstance(value, re.Match))
        cells = [_cell(value[0] if isinstance(value, re.Match) else value) for value in values]
        if is_filled := any(cell != "" for cell in cells):
            lines.append(Line(place, cells, after_gap, spans))
        after_gap = not is_filled
    return lines


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = tidy("" if value is None else str(value))
    # How spreadsheets, and our own tables, keep a cell from being taken for a formula.
    quoted = re.fullmatch(r"=\"(.*)\"|'([-=+@\d].*)", text)
    return (quoted[1] or quoted[2] or "") if quoted else text


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def workbook_grids(content: bytes) -> dict[str, Grid]:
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
                    grids[sheet.title] = Grid(filled_lines(filled))
    except Unreadable:
        raise
    except Exception:  # a damaged workbook fails in many ways, in zipfile, XML and openpyxl
        raise Unreadable("not a valid .xlsx workbook. Save it as .xlsx or CSV.") from None
    return grids
