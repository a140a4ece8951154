"""Rows of a table, for the reports that go through them one by one."""

import math
from collections.abc import Iterator, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis


def rows_of(analysis: Analysis, table: str) -> list[Row]:
    return [
        {str(column): value for column, value in row.items()}
        for row in analysis.tables[table].to_dict("records")
    ]


def pages(names: Sequence[str], most: int) -> Iterator[tuple[list[int], Sequence[str]]]:
    """Even parts of `names`, each with its number if there are several."""
    count = math.ceil(len(names) / most)
    size = math.ceil(len(names) / count) if count else 0
    for page in range(count):
        yield [page + 1] * (count > 1), names[page * size : (page + 1) * size]
