"""What a report says about imported results: where they came from, and the values they give."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.report.document import Block, Bullets
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import Cell, formatted, text
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_NAMES = ("machine", "scheme", "operation", "variant", "compiler", "unit")


def imported_cells(rows: pd.DataFrame, headings: Mapping[str, str], *more_names: str) -> list[Cell]:
    """The scheme, the names that differ between rows, and the numbers in `headings`."""
    cells = [
        text(key.capitalize(), partial(_name, key))
        for key in (*_NAMES, *more_names)
        if key == "scheme" or rows[key].nunique() > 1
    ]
    given = [key for key in headings if rows[key].notna().any()]
    return cells + [formatted(headings[key], key, numbers.count) for key in given]


def _name(key: str, row: Row) -> str:
    return "" if pd.isna(row[key]) else label(str(row[key]))


def scope(view: View) -> str:
    return _WORDS.scope(view.run, view.tables["imports"])


def origins(view: View) -> list[Block]:
    """Replaces the sections on the platform and the method, which were not ours."""
    groups = view.tables["imports"].groupby(["tool", "meaning"], sort=False)
    meanings = [
        _WORDS.meaning([PurePosixPath(file).name for file in own["file"]], tool, meaning)
        for (tool, meaning), own in groups
    ]
    return [_WORDS.origin(), Bullets(meanings)]
