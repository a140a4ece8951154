"""The readable tables of costs and speedups: a few columns of the CSV files, rounded and arranged."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.quality import are_imported, is_bound
from pqcycles.analysis.rows import Row
from pqcycles.report import caveats
from pqcycles.report.cost_wording import beside, statistic_name
from pqcycles.report.document import Table
from pqcycles.report.frames import unique
from pqcycles.report.imported import imported_cells
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import (
    Cell,
    build_table,
    formatted,
    interval,
    numeric,
    side_by_side,
    text,
)
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import capitalised, label, phrase

_WORDS = prose_of(__file__)
_MOST_TAILS = 80  # rows in the paper
_MOST_RATIOS_ACROSS = 4  # each with its interval
_MOST_COSTS_ACROSS = 6
_IMPORTED_COSTS = {key: key.capitalize() for key in ("samples", "q1", "median", "q3", "mean")}


def _table(
    name: str, caption: str, rows: pd.DataFrame, keys: Sequence[str], values: Sequence[Cell]
) -> Table:
    """One line per combination of `keys`. The caption names a setting or unit that all share."""
    shared = {"setting": not any(rows["setting"]), "unit": rows["unit"].nunique() == 1}
    keys = [key for key in keys if not shared.get(key)]
    cells = [*(text(key.capitalize()) for key in keys), *values]
    return build_table(name, caption, rows, cells, line_per=keys, nested=len(keys), keep_empty=True)


def _ratio_table(
    name: str, caption: str, rows: pd.DataFrame, keys: list[str], choices: list[str]
) -> Table:
    """The first of `choices` that fits goes across the page."""
    cells = [numeric("Speedup", caveats.ratio_cell), numeric("95% CI", interval)]
    if are_imported(rows):  # these have no intervals, and so no verdicts
        rows, cells = rows.assign(verdict=""), cells[:1]
    fitting = (
        key for key in choices if any(rows[key]) and rows[key].nunique() <= _MOST_RATIOS_ACROSS
    )
    if key := next(fitting, ""):
        values = sorted(unique(rows[key]), key=lambda value: (key, value) == ("step", TOTAL))
        cells = side_by_side(cells, key, values)
    return _table(name, caption, rows, [other for other in keys if other != key], cells)


def speedup_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    """`rows` are some or all of the main step's speedups."""
    if not rows.empty:
        keys, choices = ["scheme", "setting", "operation"], ["setting", "scheme", "operation"]
        yield _ratio_table("speedups", _WORDS.speedups(view, rows), rows, keys, choices)


def factor_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if len(view.steps) > 1 and not rows.empty:
        steps = rows["baseline"].map(label) + " to " + rows["variant"].map(phrase)
        steps = steps.mask(rows["factor"] == TOTAL, TOTAL)
        unnamed = {f"{step.baseline} to {step.variant}" for step in view.steps if not step.gain}
        if steps.nunique() == rows["factor"].nunique():  # no two steps share a name
            steps = steps.where(rows["factor"].isin(unnamed), rows["factor"])
        caption = _WORDS.factors(view, rows)
        keys = ["scheme", "setting", "operation", "step"]
        yield _ratio_table("factors", caption, rows.assign(step=steps), keys, ["step"])


def cost_table(view: View, rows: pd.DataFrame) -> Iterator[Table]:
    if are_imported(rows):
        cells = imported_cells(rows, _IMPORTED_COSTS)
        yield build_table("summary", _WORDS.imported_costs(view, rows), rows, cells)
    elif not rows.empty:
        yield _measured_costs(view, rows)


def _measured_costs(view: View, rows: pd.DataFrame) -> Table:
    call_by_call = "repeats" in view.run.protocol.counts  # its authors give the mean
    rows = rows.assign(with_other=rows["varies"].astype(bool) | call_by_call)

    def cost(row: Row) -> str:
        other = f" ({caveats.bare_cost(row, beside(row))})" if row["with_other"] else ""
        return caveats.cost(row, "cost") + other

    variants, caption = unique(rows["variant"]), _WORDS.costs(view, rows)
    keys = ["scheme", "setting", "unit", "operation"]
    cells = [numeric(capitalised(statistic_name(combined_statistic(rows["statistic"]))), cost)]
    if len(variants) > _MOST_COSTS_ACROSS:
        return _table("summary", caption, rows, [*keys, "variant"], cells)
    cells = side_by_side(cells, "variant", variants)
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
    keys = ["scheme", "setting", "operation", "variant", "unit"]
    yield _table("means", _WORDS.means(view, rows), rows, keys, cells)


def tail_table(view: View, rows: pd.DataFrame, *, excerpt: bool = False) -> Iterator[Table]:
    """`rows` are the view's `tailed`. An excerpt of many has only the cheapest variants."""
    if rows.empty:
        return
    if excerpt := excerpt and len(rows) > _MOST_TAILS:
        rows = rows[rows["cost"] == rows.groupby(["case", "operation"])["cost"].transform("min")]
    cells = [*map(_cost, ("Median", "Mean", "p90", "p99"))]
    cells.append(formatted("Samples", "samples", numbers.whole))
    keys = ["scheme", "setting", "operation", "variant", "unit"]
    yield _table("tails", _WORDS.tails(view, rows, excerpt), rows, keys, cells)


def _builds(view: View) -> Iterator[Table]:
    builds = view.tables["builds"].astype(object).fillna("")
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
