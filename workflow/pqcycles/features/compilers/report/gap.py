"""What the gap between portable and rewritten code is made of."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.report import caveats
from pqcycles.report.document import Block, Figures, Section, Table
from pqcycles.report.prose import each_setting, prose_of
from pqcycles.report.table_builder import build_table, formatted, if_short, numeric, text
from pqcycles.report.view import View
from pqcycles.util.numbers import whole_percent
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_ENDS = ["baseline", "through", "variant"]
_MOST_ROWS_IN_THE_PAPER = 45


def gaps(view: View) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each gap's name and rows, labelled as the view's are."""
    if "gap" not in view.tables:
        return
    labels = view.speedups[["machine", "scheme", "compiler", "case", "setting", "unit"]]
    groups = view.tables["gap"].merge(labels.drop_duplicates()).groupby(_ENDS, sort=False)
    for number, (_, rows) in enumerate(groups, start=1):
        yield f"gap-{number}" if number > 1 else "gap", rows


def _share_interval(row: Row) -> str:
    low, high = row["ci_low"] * 100, row["ci_high"] * 100
    return f"[{math.floor(low)}, {math.ceil(high)}]" if math.isfinite(low + high) else ""


_CELLS = [
    text("Scheme", "case"),
    text("Operation", lambda row: f"{label(row['operation'])} {caveats.mark(row)}".strip()),
    *(
        numeric(heading, partial(caveats.bare_ratio, column=key), "Speedup")
        for heading, key in (("Gap", "gap"), ("Flags", "by_flags"), ("Rest", "remaining"))
    ),
    formatted("Saving", "share_of_saving", whole_percent, "Flags' share"),
    numeric("95% CI", _share_interval, "Flags' share"),
    formatted("Log", "share_of_logarithm", whole_percent, "Flags' share"),
]


def _table(view: View, name: str, rows: pd.DataFrame) -> Table:
    return build_table(name, _WORDS.caption(view, rows), rows, _CELLS)


def gap_tables(view: View) -> Iterator[Table]:
    return (_table(view, *gap) for gap in gaps(view))


def gap_sections(view: View) -> Iterator[Section]:
    findings, answers = [], []
    exhibits: list[Block] = []
    for name, rows in gaps(view):
        findings += each_setting(rows, _WORDS.shares)
        answers += each_setting(rows, _WORDS.answer)
        exhibits += [Figures(name), if_short(_table(view, name, rows), _MOST_ROWS_IN_THE_PAPER)]
    if findings:
        yield Section("What the gap is made of", [*findings, *exhibits], "gap", answers[:2])
