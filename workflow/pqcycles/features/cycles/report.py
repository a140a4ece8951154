"""The readable table of cycles.csv, and its section."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.leaks import with_verdicts
from pqcycles.analysis.rows import Row, each_row
from pqcycles.model.manifest import OPERATIONS
from pqcycles.report import caveats
from pqcycles.report.cost_wording import beside
from pqcycles.report.document import Bold, Section, Table
from pqcycles.report.frames import end_to_end, in_order, unique
from pqcycles.report.parts import ReportParts
from pqcycles.report.prose import each_setting, prose_of
from pqcycles.report.table_builder import build_table, differing, if_short, numeric, text
from pqcycles.report.view import View, of_leading_compiler
from pqcycles.util import numbers
from pqcycles.wording.labels import label


def _cheapest(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("cost", kind="stable").drop_duplicates(["scheme", "operation"])


_WORDS = prose_of(__file__, cheapest=_cheapest)


def _timed(row: Row, operations: list[str]) -> str:
    """Kinds of scheme share columns, so this finds the one of `operations` that a row has."""
    return next((name for name in operations if pd.notna(row[name])), "")


def _cost(operations: list[str], row: Row) -> str:
    if not (name := _timed(row, operations)):
        return numbers.NONE
    own = {"cost": row[name]}
    own |= {
        key: row[f"{name}_{key}"]
        for key in ("statistic", "mean", "median", "quality", "upper_bound")
    }
    cell = caveats.cost(own, "cost")
    cell += f" ({caveats.bare_cost(own, beside(own))})" if pd.notna(own["mean"]) else ""
    return Bold(cell) if row[f"{name}_best"] else cell


def _speedup(operations: list[str], row: Row) -> str:
    name = _timed(row, operations)
    if not name or pd.isna(ratio := row[f"{name}_speedup"]):
        return numbers.NONE
    return numbers.speedup(ratio) + numbers.TIMES


def cycle_tables(view: View, *, speedups: bool = True) -> Iterator[Table]:
    if (rows := view.table("cycles")).empty:
        return
    rows = with_verdicts(rows[rows["compiler"].isin(view.costs["compiler"])], view.tables)
    rows = in_order(in_order(rows, "scheme", view.run.study.schemes), "machine")
    units = unique(rows["unit"])
    names = [*differing(rows, "machine", "unit"), text("Scheme"), *differing(rows, "compiler")]
    cells = [
        *names,
        text("Variant", lambda row: label(row["variant"]).followed_by(caveats.leak_mark(row))),
    ]
    for step in zip(*OPERATIONS.values(), strict=True):
        if operations := [name for name in unique(step) if rows[name].notna().any()]:
            group = " / ".join(map(label, operations))
            cells.append(
                numeric(units[0] if len(units) == 1 else "cost", partial(_cost, operations), group)
            )
            if speedups and any(
                _speedup(operations, row) != numbers.NONE for row in each_row(rows)
            ):
                cells.append(numeric("speedup", partial(_speedup, operations), group))
    compared = rows[rows.filter(like="_speedup").notna().any(axis="columns") & speedups]
    has_best = rows.filter(like="_best").isin([True]).any(axis=None)
    costs = with_verdicts(end_to_end(view.costs), view.tables)
    caption = _WORDS.caption(view, rows, costs, unique(compared["baseline_variant"]), has_best)
    yield build_table("cycles", caption, rows, cells, nested=len(names), keep_empty=True)


def cycle_sections(view: View) -> Iterator[Section]:
    # The sections on speedups show those, with their intervals.
    for table in cycle_tables(view, speedups=not view.main_step):
        costs = end_to_end(view.costs)
        blocks = [*each_setting(costs, _WORDS.finding), if_short(table)]
        yield Section("Costs per call", blocks, "cycles", each_setting(costs, _WORDS.answer)[:1])


REPORT = ReportParts(tables=[cycle_tables], sections=[of_leading_compiler(cycle_sections)])
