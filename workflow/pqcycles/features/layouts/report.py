"""The section on code placement."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.model.variant import CONTROL
from pqcycles.report import caveats
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.parts import ReportParts
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import build_table, differing, formatted, numeric, text
from pqcycles.report.view import View
from pqcycles.util.numbers import percent

_WORDS = prose_of(__file__)
_MOST_ROWS = 15
_HEADING = "Code placement"


def _spreads(rows: pd.DataFrame) -> pd.DataFrame:
    """Of each build at each operation."""
    costs = pd.concat(
        rows.assign(variant=rows[side], spread=rows[f"{side}_spread"])
        for side in ("baseline", "variant")
    ).drop_duplicates(["machine", "scheme", "operation", "compiler", "variant"])
    return costs[costs["variant"] != CONTROL]


def _table(view: View, rows: pd.DataFrame) -> Table:
    shown = rows.nlargest(_MOST_ROWS, "placement").sort_index()
    cells = [
        *differing(rows, "machine", "compiler", "scheme"),
        *map(text, ("operation", "baseline", "variant")),
        numeric("speedup", caveats.ratio),
        formatted(
            "placement", "placement", lambda factor: f"\N{PLUS-MINUS SIGN}{percent(factor - 1)}"
        ),
        formatted("share", "placement_share", percent),
    ]
    return build_table(
        "placement", _WORDS.caption(view, shown, len(shown) < len(rows)), shown, cells
    )


def placement_section(view: View) -> Iterator[Section]:
    """One paragraph, and the table too if the study is about placement."""
    run, rows = view.run, view.table("layouts")
    if run.method.layouts == 1 and view.analysis.machines and not view.costs.empty:
        yield Section(_HEADING, [_WORDS.one_link()])
    if rows.empty:
        return
    costs, speedups = _spreads(rows), rows[rows["variant"] != CONTROL]
    blocks: list[Block] = [_WORDS.finding(run.method.layouts, costs, speedups)]
    if len(speedups) and "placement" in run.study.focus:
        blocks.append(_table(view, speedups))
    yield Section(_HEADING, blocks, "placement", [_WORDS.answer(costs)])


REPORT = ReportParts(sections=[placement_section])
