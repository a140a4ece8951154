"""What a report says about imported results: where they came from, and the values they give."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row
from pqcycles.report.document import Block, Bullets
from pqcycles.report.table_builder import Cell, formatted, text
from pqcycles.util import numbers
from pqcycles.util.numbers import listed, plural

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
    return "" if pd.isna(row[key]) else str(row[key])


def scope(analysis: Analysis) -> str:
    imports = analysis.tables["imports"]
    tools = ("a plain table" if tool == "table" else tool for tool in imports["tool"])
    return (
        f"This report presents results for {listed(analysis.run.study.schemes)} that were "
        f"imported from {plural(len(imports), 'file')} ({listed(tools)})."
    )


def origins(analysis: Analysis) -> list[Block]:
    """Replaces the sections on the platform and the method, which were not ours."""
    meanings = []
    for (tool, meaning), own in analysis.tables["imports"].groupby(["tool", "meaning"], sort=False):
        files = listed(PurePosixPath(file).name for file in own["file"])
        said = f"{tool} gives {meaning}" if meaning else "a table does not say how it was measured"
        meanings.append(f"{files}: {said}.")
    return [
        "The numbers come from the files below, which are kept unchanged in raw/. How repeatable "
        "they are is not known. A speedup is the baseline's cost divided by the variant's, always "
        "for the same machine, unit and statistic.",
        Bullets(meanings),
    ]
