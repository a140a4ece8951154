"""The readable tables of costs and speedups: a few columns of the CSV files, rounded and arranged."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.quality import IMPORTED, is_bound
from pqcycles.analysis.rows import Row, each_row
from pqcycles.report import caveats
from pqcycles.report.cost_wording import (
    about_brackets,
    beside,
    capitalised,
    cost_name,
    statistic_name,
)
from pqcycles.report.document import Table
from pqcycles.report.frames import joined, unique
from pqcycles.report.imported import imported_cells
from pqcycles.report.table_builder import (
    Cell,
    across,
    build_table,
    formatted,
    interval,
    numeric,
    text,
)
from pqcycles.report.view import View
from pqcycles.util import numbers

_MOST_RATIOS_ACROSS = 4  # each with its interval
_MOST_COSTS_ACROSS = 6
_IMPORTED_COSTS = {key: key.capitalize() for key in ("samples", "q1", "median", "q3", "mean")}


def _table(
    name: str, caption: str, rows: pd.DataFrame, keys: Sequence[str], values: Sequence[Cell]
) -> Table:
    """One line per combination of `keys`. The setting is left out if the run has only one."""
    keys = [key for key in keys if key != "setting" or any(rows[key])]
    cells = [*(text(key.capitalize()) for key in keys), *values]
    return build_table(name, caption, rows, cells, line_per=keys, nested=len(keys), keep_empty=True)


def _ratio_table(
    name: str, caption: str, rows: pd.DataFrame, keys: list[str], choices: list[str]
) -> Table:
    """The first of `choices` that fits goes across the page."""
    cells = [numeric("Speedup", caveats.ratio_cell), numeric("95% CI", interval)]
    if (rows["quality"] == IMPORTED).all():  # these have no intervals, and so no verdicts
        rows, cells = rows.assign(verdict=""), cells[:1]
    fitting = (
        key for key in choices if any(rows[key]) and rows[key].nunique() <= _MOST_RATIOS_ACROSS
    )
    if key := next(fitting, ""):
        values = sorted(unique(rows[key]), key=lambda value: (key, value) == ("step", TOTAL))
        cells = [cell for value in values for cell in _under(cells, key, value)]
    meanings = "; ".join(
        f"{mark} marks the verdict \u2018{verdict}\u2019"
        for verdict, mark in caveats.VERDICT_MARKS.items()
        if verdict in set(rows["verdict"])
    )
    caption += " Higher is better." + f" {meanings}." * bool(meanings) + caveats.legend(rows)
    return _table(name, caption, rows, [other for other in keys if other != key], cells)


def _under(cells: list[Cell], key: str, value: str) -> list[Cell]:
    """The columns for one value of `key`. A single column takes the value as its heading."""
    if len(cells) == 1:
        return across([numeric(value, cells[0].source)], "", **{key: value})
    return across(cells, value, **{key: value})


def speedup_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are some or all of the main step's speedups."""
    if not rows.empty:
        caption = f"Speedup of {view.main_step} ({view.ratio_of(rows)}) on {view.where(rows)}."
        keys, choices = ["scheme", "setting", "operation"], ["setting", "scheme", "operation"]
        yield _ratio_table("speedups", caption, rows, keys, choices)


def factor_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if len(view.steps) > 1 and not rows.empty:
        steps = joined(rows, ["baseline", "variant"], " to ").mask(rows["factor"] == TOTAL, TOTAL)
        if steps.nunique() == rows["factor"].nunique():  # no two steps share a name
            steps = rows["factor"]
        caption = (
            f"The factor ({view.ratio_of(rows)}) that each step from one variant to the next "
            f"brings, on {view.where(rows)}. The factors multiply to the total."
        ) + "".join(
            f" From {step.baseline} to {step.variant} is {step.gain}."
            for step in view.steps
            if step.gain
        )
        keys = ["scheme", "setting", "operation", "step"]
        yield _ratio_table("factors", caption, rows.assign(step=steps), keys, ["step"])


def cost_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if not rows.empty:
        yield (_imported_costs if view.analysis.run.imports else _measured_costs)(view, rows)


def _imported_costs(view: View, rows: pd.DataFrame) -> Table:
    caption = (
        f"Cost of a call, in {' or '.join(unique(rows['unit']))}, on {view.where(rows)}. Lower is "
        "better. A statistic that a file does not give is left out."
    )
    return build_table("summary", caption, rows, imported_cells(rows, _IMPORTED_COSTS))


def _measured_costs(view: View, rows: pd.DataFrame) -> Table:
    protocol = view.analysis.run.method.protocol
    rows = rows.assign(with_other=rows["varies"].astype(bool) | (protocol == "repeat"))

    def cost(row: Row) -> str:
        other = f" ({caveats.bare_cost(row, beside(row))})" if row["with_other"] else ""
        return caveats.cost(row, "cost") + other

    units, variants = unique(rows["unit"]), unique(rows["variant"])
    caption = (
        f"{capitalised(cost_name(each_row(rows), ' or '.join(units)))} per call on {view.where(rows)}. "
        "Lower is better."
        + about_brackets(each_row(rows[rows["with_other"]]))
        + caveats.legend(rows, caveats.AT_MOST)
    )
    keys = ["scheme", "setting", *["unit"] * (len(units) > 1), "operation"]
    cells = [numeric(capitalised(statistic_name(combined_statistic(rows["statistic"]))), cost)]
    if len(variants) > _MOST_COSTS_ACROSS:
        return _table("summary", caption, rows, [*keys, "variant"], cells)
    cells = [cell for variant in variants for cell in _under(cells, "variant", variant)]
    return _table("summary", caption, rows, keys, cells)


def _cost(heading: str) -> Cell:
    return numeric(heading, partial(caveats.cost, column=heading.lower()))


def _cost_interval(prefix: str, row: Row) -> str:
    ends = row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    return "" if is_bound(row) else numbers.count_interval(*ends)


def mean_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are costs that vary."""
    if rows.empty:
        return
    cells = [_cost("Median"), numeric("95% CI", partial(_cost_interval, ""))]
    cells += [_cost("Mean"), numeric("95% CI", partial(_cost_interval, "mean_"))]
    caption = f"Operations whose cost varies, on {view.where(rows)}. Lower is better."
    caption += caveats.legend(rows, caveats.AT_MOST)
    yield _table(
        "means", caption, rows, ["scheme", "setting", "operation", "variant", "unit"], cells
    )


def tail_table(view: View, rows: pd.DataFrame, note: str = "") -> Iterator[Table]:
    """`rows` are some or all of the view's `tailed`."""
    if rows.empty:
        return
    cells = [*map(_cost, ("Median", "Mean", "p90", "p99"))]
    cells.append(formatted("Samples", "samples", "{:,.0f}".format))
    units = unique(rows["unit"])
    keys = ["scheme", "setting", "operation", "variant", *["unit"] * (len(units) > 1)]
    caption = (
        f"The tail of the cost, in {' or '.join(units)} per call on {view.where(rows)}, for "
        "schemes with an operation that varies. One call in 10 costs more than p90, and one in 100 "
        f"more than p99, which needs several hundred samples to estimate.{note}"
        + caveats.legend(rows, caveats.AT_MOST)
    )
    yield _table("tails", caption, rows, keys, cells)


def _builds(view: View) -> Iterator[Table]:
    builds = view.analysis.tables["builds"].astype(object).fillna("")
    keys = ["machine", "scheme", "variant", "compiler", "flags", "status", "reason"]
    if cells := [text(key.capitalize()) for key in keys if any(builds[key])]:
        yield build_table("builds", "Each build and its outcome.", builds, cells)


def readable_tables(view: View) -> Iterator[Table]:
    yield from speedup_table(view, view.main)
    yield from factor_table(view, view.factors)
    yield from cost_table(view, view.costs)
    yield from mean_table(view, view.varying)
    yield from tail_table(view, view.tailed)
    yield from _builds(view)
