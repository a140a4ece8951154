"""The readable table of cycles.csv, and its section."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.leaks import with_verdicts
from pqcycles.analysis.rows import Row, each_row
from pqcycles.model.manifest import OPERATIONS
from pqcycles.report import caveats
from pqcycles.report.cost_wording import (
    about_brackets,
    beside,
    capitalised,
    cost_name,
)
from pqcycles.report.document import Bold, Section, Table
from pqcycles.report.findings import each_setting, of_estimates, span
from pqcycles.report.frames import end_to_end, first, having, in_order, table_of, unique
from pqcycles.report.leading_compiler import of_leading_compiler
from pqcycles.report.parts import ReportParts
from pqcycles.report.scheme_wording import leak_legend
from pqcycles.report.table_builder import build_table, differing, if_short, numeric, text
from pqcycles.report.view import View, of_view
from pqcycles.util import numbers

_HEADINGS = {
    "keygen": "Key generation",
    "encaps": "Encapsulation",
    "decaps": "Decapsulation",
    "sign": "Signing",
    "verify": "Verification",
    "encrypt": "Encryption",
    "decrypt": "Decryption",
}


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


def _caption(view: View, rows: pd.DataFrame) -> str:
    costs = end_to_end(view.costs)
    compared = rows[rows.filter(like="_speedup").notna().any(axis="columns")]
    baselines = unique(compared["baseline_variant"])
    over = baselines[0] if len(baselines) == 1 else "the variant that has 1.00"
    name = cost_name(each_row(costs), " or ".join(unique(rows["unit"])))
    return (
        f"{capitalised(name)} per call on "
        f"{view.where(rows)}; lower is better."
        + f" Speedups are over {over}; higher is better." * bool(baselines)
        + " Bold marks each scheme's best, and any that is not clearly slower."
        * bool(rows.filter(like="_best").isin([True]).any(axis=None))
        + about_brackets(each_row(having(costs, "varies")))
        + caveats.legend(costs, caveats.AT_MOST)
        + leak_legend(with_verdicts(costs, view.analysis.tables))
    )


def cycle_tables(view: View) -> Iterator[Table]:
    if (rows := table_of(view.analysis, "cycles")).empty:
        return
    rows = with_verdicts(rows[rows["compiler"].isin(view.costs["compiler"])], view.analysis.tables)
    rows = in_order(in_order(rows, "scheme", view.analysis.run.study.schemes), "machine")
    units, labels = unique(rows["unit"]), view.analysis.run.appearance.labels
    names = [*differing(rows, "machine", "unit"), text("Scheme"), *differing(rows, "compiler")]
    cells = [*names, text("Variant", lambda row: row["variant"] + caveats.leak_mark(row))]
    for step in zip(*OPERATIONS.values(), strict=True):
        if operations := [name for name in unique(step) if rows[name].notna().any()]:
            group = " / ".join(labels.get(name, _HEADINGS[name]) for name in operations)
            cells.append(
                numeric(units[0] if len(units) == 1 else "cost", partial(_cost, operations), group)
            )
            if any(_speedup(operations, row) != numbers.NONE for row in each_row(rows)):
                cells.append(numeric("speedup", partial(_speedup, operations), group))
    yield build_table(
        "cycles", _caption(view, rows), rows, cells, nested=len(names), keep_empty=True
    )


def _cheapest(rows: pd.DataFrame) -> str:
    best = rows.sort_values("cost", kind="stable").drop_duplicates(["scheme", "operation"])
    costs = span(best, "cost", lambda cost: f"{numbers.count(cost)} {first(rows, 'unit')}")
    return (
        f"With each scheme's fastest build, the {cost_name(each_row(rows), 'call')} takes {costs}."
    )


def cycle_sections(view: View) -> Iterator[Section]:
    for table in cycle_tables(view):
        finding = partial(of_estimates, noun="cost", finding=_cheapest, subject="The cost")
        found = each_setting(end_to_end(view.costs), finding)
        yield Section("Costs per call", [*found, if_short(table)], "cycles", found[:1])


REPORT = ReportParts(tables=[of_view(cycle_tables)], sections=[of_leading_compiler(cycle_sections)])
