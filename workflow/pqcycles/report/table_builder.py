"""Builds a readable table from rows and a description of its columns."""

from collections.abc import Callable, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.report import scheme_wording as wording
from pqcycles.report.document import Column, Table
from pqcycles.util import numbers

Cell = tuple[Column, Callable[[Row], str]]


EMPTY = ("", numbers.NONE, "unknown")


def make_table(name: str, caption: str, cells: Sequence[Cell], rows: Sequence[Row]) -> Table:
    if wording.are_imported(rows):  # which have only some of the statistics
        cells = [cell for cell in cells if any(cell[1](row) not in EMPTY for row in rows)]
    body = [[write(row) for _, write in cells] for row in rows]
    return Table(name, caption, [column for column, _ in cells], body)


def text(key: str, heading: str = "") -> Cell:
    return Column(heading or key), lambda row: str(row[key])


def where_they_differ(rows: Sequence[Row], *keys: str) -> list[Cell]:
    return [text(key) for key in keys if len({row[key] for row in rows}) > 1]
