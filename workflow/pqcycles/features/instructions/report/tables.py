"""The readable tables of instruction counts. The paper shows the first case of each."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.features.instructions.report.breakdown_figure import timed_parts
from pqcycles.features.instructions.report.rows import Counts, counts_of, target
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.report import caveats
from pqcycles.report.axes import shortened
from pqcycles.report.document import Table
from pqcycles.report.prose import prose_of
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
from pqcycles.util.numbers import whole_percent
from pqcycles.wording.labels import Name, label, phrase

_WORDS = prose_of(__file__)
_BUILD = (text("Operation"), text("Variant"))


def instruction_tables(view: View) -> Iterable[Table]:
    if not (counts := counts_of(view)):
        return []
    sources = {
        count_table: counts.native,
        split_table: counts.steps,
        breakdown_table: timed_parts(counts.breakdown),
        loop_table: counts.loops,
        architecture_table: counts.across_architectures,
    }
    return [make(counts, rows) for make, rows in sources.items() if not rows.empty]


def _or_dash(heading: str, key: str, spec: str) -> Cell:
    return formatted(heading, key, lambda v: format(v, spec) if pd.notna(v) else numbers.NONE)


def _table(
    name: str,
    counts: Counts,
    rows: pd.DataFrame,
    names: Sequence[Cell],
    values: Sequence[Cell],
    line_per: Sequence[str] = (),
) -> Table:
    """The caption is the macro `name`. It names the case if there is only one."""
    if rows["case"].nunique() > 1:
        names = [text("Scheme", lambda row: Name(row["case"], row["scheme"])), *names]
    caption = getattr(_WORDS, name)(counts.view, rows)
    return build_table(name, caption, rows, [*names, *values], line_per=line_per, nested=len(names))


def count_table(counts: Counts, rows: pd.DataFrame) -> Table:
    def ends(row: Row) -> str:
        varies = row["least"] < row["most"]
        return numbers.count_interval(row["ci_low"], row["ci_high"]) if varies else ""

    cells = [
        formatted("Instructions", "instructions", numbers.count),
        numeric("95% interval", ends),
        formatted("Vector", "vector_share", whole_percent),
        numeric("Cycles", lambda row: caveats.cost(row, "cycles")),
        _or_dash("IPC", "ipc", ".2f"),
    ]
    return _table("instructions", counts, rows, _BUILD, cells)


def _factor_cells(key: str, group: str) -> list[Cell]:
    def ends(row: Row) -> str:
        exact = row[f"{key}_ci_low"] == row[f"{key}_ci_high"]
        return "" if exact else interval(row, key, f"{key}_")

    return [formatted("Factor", key, numbers.ratio, group), numeric("95%", ends, group)]


def split_table(counts: Counts, rows: pd.DataFrame) -> Table:
    cells = [
        numeric("Speedup", caveats.ratio),
        *_factor_cells("instruction_ratio", "Fewer instructions"),
        *_factor_cells("ipc_ratio", "Higher IPC"),
        formatted("Before", "baseline_vector_share", whole_percent, "Vector"),
        formatted("After", "variant_vector_share", whole_percent, "Vector"),
    ]
    return _table("speedup_split", counts, rows, [text("Step"), text("Operation")], cells)


def _part(row: Row) -> str:
    if row["part"] == UNEXPLAINED:
        return "Unexplained"
    return f"Rest of {phrase(row['part'])}" if row["less"] else label(row["part"])


def breakdown_table(counts: Counts, rows: pd.DataFrame) -> Table:
    cells = [
        text("Part", _part),
        _or_dash("Calls", "calls", ",.4g"),
        numeric("Cost", lambda row: f"{caveats.cost(row, 'cost')} {row['unit']}"),
        formatted("Of its time", "share", whole_percent),
        formatted("Of its instructions", "instruction_share", whole_percent),
    ]
    return _table("breakdown", counts, rows, _BUILD, cells)


def _loop_name(row: Row) -> str:
    if pd.isna(row["line"]):
        return shortened(row["function"], 24)
    return f"{PurePosixPath(row['file']).name}:{row['line']:.0f}"


def loop_table(counts: Counts, rows: pd.DataFrame) -> Table:
    cells = [
        text("Loop", _loop_name),
        formatted("Share", "share", whole_percent),
        formatted("Vector", "vector_share", whole_percent),
        text("Remarks", lambda row: shortened(row["remarks"], 120) or numbers.NONE),
    ]
    return _table("hot_loops", counts, rows, _BUILD, cells)


def architecture_table(counts: Counts, rows: pd.DataFrame) -> Table:
    def count(row: Row) -> str:
        return f"{numbers.count(row['instructions'])} ({whole_percent(row['vector_share'])})"

    cells = []
    for build in counts.builds(rows):
        cell = numeric(label(build["variant"]).followed_by(build["which"]), count)
        cells += across([cell], target(build), variant=build["variant"], compiler=build["compiler"])
    rows = rows.assign(case=rows["scheme"].map(label))
    return _table("architectures", counts, rows, [text("Operation")], cells, ["case", "operation"])
