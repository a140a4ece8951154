"""The readable tables of a comparison."""

import math
from functools import partial

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.report import caveats
from pqcycles.report.document import Table
from pqcycles.report.frames import any_positive, first
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import (
    Cell,
    build_table,
    cost_column,
    differing,
    formatted,
    interval,
    numeric,
    text,
)
from pqcycles.report.unlike_checks import unlike_note
from pqcycles.util import numbers

_PLACE = ("baseline", "other", "statistic", "unit")
_WORDS = prose_of(__file__, unlike_note=unlike_note)


def ratio_of(rows: pd.DataFrame) -> str:
    """Such as `median cycles in pi3 over those in pi4`."""
    return _WORDS.ratio_of(rows)


def _ratio_cells(key: str) -> list[Cell]:
    ratio = numeric("ratio", partial(caveats.ratio, column=key))
    return [ratio, numeric("95%", partial(interval, key=key))]


def _t_value(t: float) -> str:
    return numbers.NONE if math.isnan(t) else f"{t:.2f}"


def _p_value(p: float) -> str:
    return numbers.NONE if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def across_table(rows: pd.DataFrame) -> Table:
    cells = [*differing(rows, *_PLACE, "kind", "variant"), text("operation"), numeric("schemes")]
    cells += _ratio_cells("geometric_mean_ratio")
    for on, group in (("raw", "costs"), ("log", "logs")):
        cells.append(formatted("t", f"t_{on}", _t_value, group))
        cells.append(formatted("p", f"p_{on}", _p_value, group))
    return build_table("comparison", _WORDS.across(rows), rows, cells)


def _names_and_costs(rows: pd.DataFrame) -> list[Cell]:
    cells = [*differing(rows, *_PLACE), *map(text, ("scheme", "operation", "variant"))]
    for side in ("baseline", "other"):
        heading = first(rows, side) if rows[side].nunique() == 1 else f"{side} cost"
        cells.append(cost_column(heading, f"{side}_cost", flag=f"{side}_upper_bound"))
    return cells


def ratio_table(rows: pd.DataFrame) -> Table:
    ratio, ends = _ratio_cells("ratio")
    cells = [*_names_and_costs(rows), ratio]
    if any_positive(rows, "ci_low"):
        cells += [ends, text("verdict")]
    return build_table("ratios", _WORDS.ratios(rows), rows, cells)


def _change(ratio: float) -> str:
    return f"{1 / ratio - 1:+.1%}"


def _change_interval(row: Row) -> str:
    known = row["ci_low"] > 0
    return f"{_change(row['ci_high'])} to {_change(row['ci_low'])}" if known else "none"


def change_table(caption: str, rows: pd.DataFrame, among: pd.DataFrame) -> Table:
    """How much more the other side costs, in percent."""
    change = numeric("change", lambda row: caveats.marked(caveats.mark(row), _change(row["ratio"])))
    cells = [*_names_and_costs(among), change, numeric("95%", _change_interval)]
    return build_table("changes", _WORDS.changes(caption, rows), rows, cells)
