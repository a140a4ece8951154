"""Any CSV table in full, rounded for reading."""

import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from pqcycles.analysis.columns import Columns, Schema
from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.rows import each_row
from pqcycles.report import caveats
from pqcycles.report.cells import csv_cell
from pqcycles.report.document import Column, Table
from pqcycles.report.prose import prose_of
from pqcycles.util import numbers
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_SIGNS = {"cost": caveats.AT_MOST, "ratio": caveats.ON_A_BOUND}
_NUMERIC = {"integer", "floating", "mixed-integer-float"}
_ROUNDING = {"low": ROUND_FLOOR, "high": ROUND_CEILING}  # rounding must not narrow an interval


def is_numeric(values: "pd.Series[float]") -> bool:
    return infer_dtype(values, skipna=True) in _NUMERIC


def is_missing(value: object) -> bool:
    return value is None or value is pd.NA or value != value or value == ""


def rounded(value: float, column: str) -> str:
    """To a whole number from 100 up, and otherwise like the ratios in the other tables."""
    if not math.isfinite(value):
        return str(value)
    if not isinstance(value, float):
        return str(value) if column.endswith(("seed", "_id")) else f"{value:,}"
    if value == 0:
        return "0"
    decimals = 0 if value == int(value) else numbers.decimals(abs(value))
    if outward := _ROUNDING.get(column.rpartition("_")[2]):
        value = float(Decimal(f"{value:.12g}").quantize(Decimal(10) ** -decimals, outward))
    if abs(value) < 1e-4:
        return f"{value:.2e}".replace("e-0", "e-")
    return f"{value:,.{decimals}f}"


def shown(rows: pd.DataFrame) -> dict[str, list[str]]:
    """The cells of each column that is not empty. A missing value becomes an empty string."""
    columns = {}
    for name, values in rows.items():
        numeric, column = is_numeric(values), str(name)
        cells = [
            "" if is_missing(v) else rounded(v, column) if numeric else _text(v)
            for v in values.tolist()
        ]
        if any(cells):
            columns[column] = cells
    return columns


def bound_marks(rows: pd.DataFrame, schema: Schema) -> dict[tuple[int, str], str]:
    """By row and column, for the numbers that are upper bounds or rest on one."""
    flags = rows.reindex(columns=list({column.flag for column in schema.columns.values()}))
    places = np.flatnonzero(flags.isin([True]).any(axis="columns"))
    return {
        (int(place), name): _SIGNS[column.kind]
        for place, row in zip(places, each_row(rows.iloc[places]), strict=True)
        for name, column in schema.columns.items()
        if column.kind in _SIGNS and is_bound(row, column.flag) and not is_missing(row[name])
    }


def _text(value: object) -> str:
    return value if isinstance(value, str) else csv_cell(value)


def full_tables(tables: Mapping[str, pd.DataFrame], columns: Columns) -> list[Table]:
    return [
        whole_table(name, rows, columns[name]) for name, rows in tables.items() if not rows.empty
    ]


def whole_table(name: str, rows: pd.DataFrame, schema: Schema) -> Table:
    """A text column with the same value in every row moves into the caption."""
    cells, signs = shown(rows), bound_marks(rows, schema)
    for key in (key for key in cells if schema.columns[key].kind == "name"):
        cells[key] = list(map(label, cells[key]))
    for (place, column), sign in signs.items():
        cells[column][place] = caveats.marked(sign, cells[column][place])
    alike = {key: own[0] for key, own in cells.items() if len(own) > 1 and len(set(own)) == 1}
    alike = {key: value for key, value in alike.items() if not is_numeric(rows[key])}
    alike = alike if len(alike) < len(cells) else {}
    kept = [
        key for key in dict.fromkeys([*schema.keys, *cells]) if key in cells and key not in alike
    ]
    columns = [
        Column(key.replace("_", " "), is_numeric(rows[key]), names_row=key in schema.keys)
        for key in kept
    ]
    body = [
        [cell or numbers.NONE for cell in row]
        for row in zip(*(cells[key] for key in kept), strict=True)
    ]
    return Table(f"{name}.all", _WORDS.caption(name, alike, set(signs.values())), columns, body)
