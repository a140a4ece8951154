"""The paper's sections on instruction counts."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.instructions.report import tables
from pqcycles.features.instructions.report.breakdown_figure import timed_parts
from pqcycles.features.instructions.report.rows import Counts, counts_of, first_case
from pqcycles.features.instructions.tables.breakdown import UNEXPLAINED
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.frames import finite, first, having, where
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View

_WORDS = prose_of(__file__)
_HEADING = "Fewer instructions, or more per cycle"
_MOST_LOOPS = 30


def instruction_sections(view: View) -> Iterator[Section]:
    if not (counts := counts_of(view)):
        return
    if counts.counted.empty:
        yield Section(_HEADING, [_WORDS.uncounted()])
        return
    # The method is given once, in the section that leads the paper.
    method, across = _WORDS.method(), counts.across_architectures
    if not where(counts.counted, emulated=False).empty:
        yield _split(counts, method if across.empty else "")
    if not (parts := first_case(timed_parts(counts.breakdown))).empty:
        yield _breakdown(counts, where(parts, variant=parts["variant"].iloc[-1]))
    if not (loops := having(counts.loops, "remarks")).empty:
        table = tables.loop_table(counts, _hottest(first_case(loops)))
        yield Section("Compiler remarks on the hot loops", [_WORDS.loops(), table])
    if not across.empty:
        yield _architectures(counts, where(across, scheme=first(across, "scheme")), method)


def _split(counts: Counts, method: str) -> Section:
    step = counts.view.main_step
    main = counts.of_step(step) if step else counts.steps.head(0)
    if (steps := counts.steps if main.empty else main).empty:
        table = tables.count_table(counts, first_case(counts.native))
    else:
        table = tables.split_table(counts, first_case(steps))
    has_cycles = not finite(counts.totals, "cycles").empty
    finding = _WORDS.split(step, main, has_cycles)
    blocks: list[Block] = [method, finding, Figures("speedup_split"), table]
    return Section(_HEADING, blocks, "instructions", [_WORDS.split_answer(step, main)])


def _breakdown(counts: Counts, parts: pd.DataFrame) -> Section:
    rows = where(parts, operation=parts["operation"].iloc[-1])
    finding = _WORDS.breakdown(rows[rows["part"] != UNEXPLAINED], where(rows, part=UNEXPLAINED))
    table = tables.breakdown_table(counts, parts)
    return Section("Where the time goes", [finding, Figures("breakdown"), table])


def _hottest(loops: pd.DataFrame) -> pd.DataFrame:
    """One loop per operation and build. Inner operations come first, so a shared loop is theirs."""
    hottest = loops.drop_duplicates(["operation", "variant", "compiler"])
    return hottest.drop_duplicates(["variant", "compiler", "file", "line"]).head(_MOST_LOOPS)


def _architectures(counts: Counts, rows: pd.DataFrame, method: str) -> Section:
    last = pd.DataFrame(counts.builds(where(rows, operation=counts.view.operations(rows)[-1])))
    table = tables.architecture_table(counts, rows)
    blocks: list[Block] = [method, _WORDS.architectures(last), Figures("architectures"), table]
    answer = _WORDS.architectures_answer(last)
    return Section("Other instruction sets", blocks, "architectures", [answer])
