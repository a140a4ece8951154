"""The section on code placement."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row
from pqcycles.model.variant import CONTROL
from pqcycles.report import caveats
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.frames import extremes
from pqcycles.report.parts import ReportParts
from pqcycles.report.table_builder import build_table, differing, formatted, numeric, text
from pqcycles.util.numbers import percent, plural

_MOST_ROWS = 15
_HEADING = "Code placement"
_ONE_LINK = (
    "Each build was linked only once, so its costs include the effect of where the linker put its "
    "code, which can reach several percent of a whole call and which the intervals do not cover."
)


def _name(row: Row) -> str:
    return f"{row['scheme']} {row['operation']}"


def _spread_finding(rows: pd.DataFrame, layouts: int) -> str:
    costs = pd.concat(
        rows.assign(variant=rows[side], spread=rows[f"{side}_spread"])
        for side in ("baseline", "variant")
    ).drop_duplicates(["machine", "scheme", "operation", "compiler", "variant"])
    costs = costs[costs["variant"] != CONTROL]
    _, most = extremes(costs, "spread")
    return (
        f"Each build was linked in {layouts} ways, with its functions in other orders and at other "
        "offsets, and a cost is the mean over these layouts. The standard deviation between them is "
        f"{percent(costs['spread'].median())} in the median case, and up to "
        f"{percent(most['spread'])}, for {_name(most)} in {most['variant']}."
    )


def _share_finding(rows: pd.DataFrame) -> str:
    whole = int((rows["placement_share"] >= 1).sum())
    rest = rows[rows["placement_share"] < 1]
    sentence = (
        "Had each build been linked only once, placement alone could have explained "
        f"{whole or 'none'} of {plural(len(rows), 'speedup')} in full."
    )
    if rest.empty:
        return sentence
    _, most = extremes(rest, "placement_share")
    return (
        f"{sentence} Its possible share of {'the others' if whole else 'a speedup'} has a median of "
        f"{percent(rest['placement_share'].median())}, and is at most {percent(most['placement_share'])} "
        f"({_name(most)}, {most['variant']} over {most['baseline']})."
    )


def _table(rows: pd.DataFrame) -> Table:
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
    caption = (
        "Speedups, the difference that two single links stay within in 95% of cases, and the share "
        "of the speedup's logarithm that this could explain."
    )
    if len(shown) < len(rows):
        caption += f" These are the {_MOST_ROWS} that placement moves most; layouts.csv has all."
    return build_table("placement", caption + caveats.legend(shown), shown, cells)


def placement_section(analysis: Analysis) -> Iterator[Section]:
    """One paragraph, and the table too if the study is about placement."""
    run, rows = analysis.run, analysis.tables.get("layouts", pd.DataFrame())
    if run.method.layouts == 1 and not run.imports and len(analysis.tables["summary"]):
        yield Section(_HEADING, [_ONE_LINK])
    if rows.empty:
        return
    speedups = rows[rows["variant"] != CONTROL]
    findings = [_spread_finding(rows, run.method.layouts)]
    findings += [_share_finding(speedups)] if len(speedups) else []
    blocks: list[Block] = [" ".join(findings)]
    if len(speedups) and "placement" in run.study.focus:
        blocks.append(_table(speedups))
    yield Section(_HEADING, blocks, "placement", findings[-1:])


REPORT = ReportParts(sections=[placement_section])
