"""Every number of every table as a LaTeX macro. paper/numbers.tex defines the commands."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

import pandas as pd

from pqcycles.analysis.columns import Columns, Schema
from pqcycles.analysis.quality import UPPER_BOUND
from pqcycles.report import caveats
from pqcycles.report.cells import csv_cell
from pqcycles.report.cost_wording import statistic_name
from pqcycles.report.full_tables import bound_marks, is_numeric, shown
from pqcycles.report.latex import latex_number, latex_text
from pqcycles.util.places import ROOT

Cells = Mapping[str, list[str]]

# These are left out of a key if a run has only one, so that keys survive a rerun on another node.
_SETTINGS = ("machine", "compiler")
# Columns of text that a sentence may quote too.
_WORDS = ("unit", "statistic", "verdict", "quality", "status", "cpu_model")
_LONGEST_PART = 64
_MARKED = {  # valid both in text and in a formula
    caveats.AT_MOST: r"\ensuremath{{\leq}\,}%s",
    caveats.ON_A_BOUND: r"%s\ensuremath{{}^{\ddagger}}",
}


@lru_cache(maxsize=4096)
def _part(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.+-]+", "-", text.replace(",", "")).strip("-") or "-"


def _row_keys(
    rows: pd.DataFrame, schema: Schema, cells: Cells, omitted: set[str]
) -> list[tuple[str, ...]]:
    """A row's names, then any other columns needed to tell the rows apart, then a number."""
    keys: list[tuple[str, ...]] = [()] * len(rows)
    names = [name for name in schema.keys if name in cells and name not in omitted]
    others = [
        name
        for name, own in cells.items()
        if name not in (*schema.keys, *_WORDS)
        and not name.endswith(UPPER_BOUND)  # a key must not depend on how busy the machine was
        and not is_numeric(rows[name])
        and max(map(len, own)) <= _LONGEST_PART
    ]
    for name in names + others:
        longer = [(*key, _part(cell)) for key, cell in zip(keys, cells[name], strict=True)]
        if name in names or len(set(longer)) > len(set(keys)):
            keys = longer
    counts, seen = Counter(keys), Counter[tuple[str, ...]]()
    for place, key in enumerate(keys):
        if counts[key] > 1:
            seen[key] += 1
            keys[place] = (*key, str(seen[key]))
    return keys


def _of_table(
    name: str, rows: pd.DataFrame, schema: Schema, cells: Cells, omitted: set[str]
) -> Iterator[str]:
    numeric = {key: rows[key].tolist() for key in cells if is_numeric(rows[key])}
    wanted = [key for key in cells if key not in schema.keys and (key in numeric or key in _WORDS)]
    qualities = cells.get("quality", [""] * len(rows))
    signs = bound_marks(rows, schema)
    for place, key in enumerate(_row_keys(rows, schema, cells, omitted) if wanted else ()):
        for column in wanted:
            if not (cell := cells[column][place]):
                continue
            command, printed = "pqc@define", latex_text(cell)
            exact = printed
            if column == "statistic":
                printed = latex_text(statistic_name(cell))
            if column in numeric:
                printed, exact = latex_number(cell), csv_cell(numeric[column][place])
                command = "pqc@noisy" if qualities[place] == "noisy" else command
                if sign := signs.get((place, column)):
                    command, printed = "pqc@bound", _MARKED[sign] % printed
            path = "/".join([_part(name), *key, _part(column)])
            yield rf"\{command}{{{path}}}{{{printed}}}{{{exact}}}"


def macro_file(
    tables: Mapping[str, pd.DataFrame], columns: Columns, settings: Mapping[str, int]
) -> bytes:
    cells = {name: shown(rows) for name, rows in tables.items()}
    timed = cells.get("summary", {})
    lines = [rf"\pqc@define{{run/{key}}}{{{value}}}{{{value}}}" for key, value in settings.items()]
    for name, rows in tables.items():
        both = (timed, cells[name])
        omitted = {key for key in _SETTINGS if all(len({*own.get(key, ())}) <= 1 for own in both)}
        lines += _of_table(name, rows, columns[name], cells[name], omitted)
    frame = (ROOT / "paper" / "numbers.tex").read_text(encoding="utf-8")
    return frame.replace("% THE NUMBERS", "\n".join(lines)).encode()
