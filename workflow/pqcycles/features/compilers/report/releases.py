"""How each step's gain changes from one release of a compiler to the next."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.conditions import are_all_seeded
from pqcycles.analysis.leaks import with_verdicts
from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import each_row
from pqcycles.build.toolchains.pins import by_release
from pqcycles.report import caveats
from pqcycles.report.document import Block, Bullets, Figures, Section, Table
from pqcycles.report.frames import FigureGroup, by, figure_groups, in_order, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import Cell, build_table, numeric, side_by_side, text
from pqcycles.report.view import Step, View, leading_compiler
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_MOST_STEPS = 3
MOST_OPERATIONS = 8
_MOST_CASES_IN_THE_PAPER = 3


def sweeps_of(view: View) -> list[FigureGroup]:
    """The speedups of each scheme on each machine, where several compilers built it."""
    compilers = view.speedups.groupby(["scheme", "machine"])["compiler"].transform("nunique")
    return figure_groups(view.speedups[compilers > 1], "scheme", "machine")


def last_steps(view: View, rows: pd.DataFrame) -> list[Step]:
    return [step for step in view.steps if not step.of(rows).empty][-_MOST_STEPS:]


def _table(view: View, name: str, rows: pd.DataFrame) -> Table:
    operations = view.operations(rows)[-MOST_OPERATIONS:]
    lines = pd.concat(
        in_order(own, "compiler", by_release(own["compiler"])) for _, own in by(rows, "variant")
    )
    costs = with_verdicts(where(view.costs, **rows[["machine", "scheme"]].iloc[0]), view.tables)
    leaks = {(row["variant"], row["compiler"]): caveats.leak_mark(row) for row in each_row(costs)}

    def compiler(heading: str, key: str) -> Cell:
        return text(
            heading,
            lambda row: label(row[key]).followed_by(leaks.get((row["variant"], row[key]), "")),
        )

    cells = [
        text("Variant"),
        compiler("Over", "baseline_compiler"),
        compiler("Compiler", "compiler"),
    ]
    cells += side_by_side([numeric("", caveats.ratio_cell)], "operation", operations)
    caption = _WORDS.caption(view, rows, where(costs, operation=operations[-1]))
    return build_table(name, caption, lines, cells, line_per=["variant", "compiler"], nested=2)


def release_tables(view: View) -> list[Table]:
    if not (groups := figure_groups(view.table("compilers"), "scheme", "machine")):
        return []
    return [_table(view, f"compilers{suffix}", rows) for suffix, rows in groups]


def _last_costs(view: View, sweep: pd.DataFrame) -> pd.DataFrame:
    case = sweep[["machine", "scheme"]].iloc[0]
    return where(view.costs, **case, operation=view.operations(sweep)[-1])


def _by_variant(costs: pd.DataFrame) -> list[pd.DataFrame]:
    """The costs of the last few variants that several compilers built."""
    costs = costs[(costs["cost"] > 0) & costs.duplicated("variant", keep=False)]
    return [own for _, own in by(costs, "variant")[-_MOST_STEPS:]]


def _step_findings(view: View, sweep: pd.DataFrame) -> Iterator[str]:
    known = estimated(sweep)
    known = known[known.duplicated(["baseline", "variant", "operation"], keep=False)]
    for step in last_steps(view, sweep):
        if not (rows := step.of(known)).empty:
            speedups = rows.groupby("operation", sort=False)["speedup"]
            yield _WORDS.step(step, rows, widest=(speedups.max() / speedups.min()).idxmax())


def release_sections(view: View) -> Iterator[Section]:
    if not (tables := release_tables(view)):
        return
    sweeps = [rows for _, rows in sweeps_of(view)]
    costs = [_last_costs(view, rows) for rows in sweeps[:1]]
    blocks: list[Block] = [
        _WORDS.setting(view, leading_compiler(view), are_all_seeded(view.analysis.machines)),
        *(_WORDS.spreads(rows, _by_variant(estimated(rows))) for rows in costs),
    ]
    for rows in sweeps[:_MOST_CASES_IN_THE_PAPER]:
        if findings := list(_step_findings(view, rows)):
            blocks += [_WORDS.about_steps(view, rows), Bullets(findings)]
    blocks += [Figures("compilers"), *tables[:_MOST_CASES_IN_THE_PAPER]]
    if len(tables) > _MOST_CASES_IN_THE_PAPER:
        blocks.append("tables/compilers.csv and tables/speedups.csv have the other schemes.")
    answers = [_WORDS.answer(rows, _by_variant(estimated(rows))) for rows in costs]
    yield Section("Across compilers", blocks, "compilers", answers)
