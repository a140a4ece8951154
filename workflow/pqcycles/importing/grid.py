"""The cells of a delimited text or of a workbook's sheets."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from pqcycles.importing.entries import MAX_ENTRIES, Unreadable, tidy

MAX_COLUMNS = 200
MAX_UNPACKED = 64 * 2**20
_MAX_LINES = 2 * MAX_ENTRIES
_DELIMITERS = ",;\t|"
_SPACES = " "  # stands for columns that are lined up with spaces

Cell = str | float


@dataclass(frozen=True)
class Line:
    place: str
    cells: list[Cell]


@dataclass(frozen=True)
class Grid:
    lines: list[Line]  # none is blank
    delimiter: str = ""


def _lines(rows: Iterable[tuple[str, Iterable[object]]]) -> list[Line]:
    lines = []
    for count, (place, row) in enumerate(rows):
        if count > _MAX_LINES:
            raise Unreadable(f"more than the limit of {_MAX_LINES:,} rows. Import a part.")
        cells = [_cell(value) for value in islice(row, MAX_COLUMNS)]
        if any(cell != "" for cell in cells):
            lines.append(Line(place, cells))
    return lines


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = tidy("" if value is None else str(value))
    # How spreadsheets, and our own tables, keep a cell from being taken for a formula.
    quoted = re.fullmatch(r"=\"(.*)\"|'([-=+@\d].*)", text)
    return (quoted[1] or quoted[2] or "") if quoted else text


def _delimiter(text: str) -> str:
    """Returns the delimiter that splits most lines into the same number of cells."""
    if declared := re.match(r'"?sep=([,;\t|])', text):
        return declared[1]
    head = [line[:2000] for line in islice(filter(str.strip, io.StringIO(text)), 60)]

    def agreement(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(next(csv.reader([line], delimiter=delimiter))) for line in head)
        return max(((lines, width) for width, lines in widths.items() if width > 1), default=(0, 0))

    best = max(_DELIMITERS, key=agreement)
    wordy = (line for line in head if len(re.findall(r"[^\W\d]{2,}", line)) > 1)
    return best if any(best in line for line in wordy) else _SPACES


def text_grid(text: str) -> Grid:
    delimiter = _delimiter(text)
    if delimiter in ("|", _SPACES):
        # Markdown and aligned text quote nothing, and have rules between their rows.
        split = r"\|" if delimiter == "|" else " {2,}" if re.search(r"\S  +\S", text) else " "
        rows = (
            (f"line {number}", re.split(split, line.strip().removeprefix("|")))
            for number, line in enumerate(io.StringIO(text), start=1)
            if line.strip("|+-=: \n")
        )
        return Grid(_lines(rows), delimiter)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return Grid(_lines((f"line {reader.line_num}", row) for row in reader), delimiter)
    except csv.Error as error:
        raise Unreadable(f"{error}. Is a quote left open?", f"line {reader.line_num}") from None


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
                    grids[sheet.title] = Grid(_lines(filled))
    except Unreadable:
        raise
    except Exception:  # a damaged workbook fails in many ways, in zipfile, XML and openpyxl
        raise Unreadable("not a valid .xlsx workbook. Save it as .xlsx or CSV.") from None
    return grids
