"""How each step's gain changes from one release of a compiler to the next."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pqcycles.analysis.conditions import are_all_seeded
from pqcycles.analysis.leaks import with_verdicts
from pqcycles.analysis.quality import are_bounds, estimated
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.build.toolchains.pins import by_release, release
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_below, legend_above, log_axis, shortened, wrapped
from pqcycles.report.document import Block, Bullets, Figures, Section, Table
from pqcycles.report.frames import FigureGroup, by, figure_groups, in_order, pages, table_of, where
from pqcycles.report.leading_compiler import leading_compiler
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import Cell, across, build_table, numeric, text
from pqcycles.report.view import Step, View, view_of
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_MOST_STEPS = 3
_MOST_OPERATIONS = 8
_MOST_CASES_IN_THE_PAPER = 3


def _sweeps(view: View) -> list[FigureGroup]:
    """The speedups of each scheme on each machine, where several compilers built it."""
    compilers = view.speedups.groupby(["scheme", "machine"])["compiler"].transform("nunique")
    return figure_groups(view.speedups[compilers > 1], "scheme", "machine")


def _steps(view: View, rows: pd.DataFrame) -> list[Step]:
    return [step for step in view.steps if not step.of(rows).empty][-_MOST_STEPS:]


def _title(step: Step) -> str:
    return f"{step.gain[:1].upper()}{step.gain[1:]} ({step})" if step.gain else str(step)


def release_plots(analysis: Analysis) -> Iterator[Plot]:
    if "compilers" not in analysis.tables or (view := view_of(analysis)).many:
        return
    for suffix, rows in _sweeps(view):
        for name, page in pages(f"compilers{suffix}", rows, operation=_MOST_OPERATIONS):
            if _steps(view, page):
                yield _draw(view, name, page)


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    steps, compilers = _steps(view, rows), by_release(rows["compiler"])
    series = marks.series_of(view.operations(rows))
    figure = new_figure(2.5, wide=len(steps) > 1 or len(compilers) > 10)
    panels = figure.subplots(1, len(steps), squeeze=False)[0]
    for axes, step in zip(panels, steps, strict=True):
        own = step.of(rows)
        for operation, line in by(own, "operation"):
            _line(axes, line, compilers, series[operation])
        log_axis(axes, "y", [1, *marks.reach(own)])
        axes.axhline(1, color=style.GREY, linewidth=0.6, linestyle=(0, (3, 2)), zorder=2)
        axes.set_xlim(-0.5, len(compilers) - 0.5)
        axes.set_xticks(range(len(compilers)), [shortened(c, 20) for c in compilers], rotation=90)
        axes.set_title(wrapped(_title(step), figure.get_figwidth() / len(steps) - 0.6, bold=True))
    panels[0].set_ylabel("Speedup")
    legend_above(figure, marks.dot_keys(series, rows))
    scheme, machine = rows["scheme"].iloc[0], rows["machine"].iloc[0]
    label_below(
        figure, f"{scheme} on {view.processor(machine)}; {view.ratio_of(rows)}; higher is better"
    )
    caption = (
        f"The gain of each step for {scheme}, by compiler. Both builds of a speedup come from the "
        f"compiler named below it. The dashed line marks no change. {marks.about_intervals(rows)}"
    )
    return Plot(name, caption, figure)


def _line(axes: Axes, rows: pd.DataFrame, compilers: list[str], series: marks.Series) -> None:
    """Releases of one family are joined, and a build that failed leaves a gap."""
    rows = rows.set_index("compiler").reindex(compilers)
    # Side by side, so that operations with equal gains do not hide each other.
    at = np.arange(len(compilers)) + (series.number - (series.among - 1) / 2) * 0.4 / series.among
    speedups = rows["speedup"].to_numpy(float)
    joined = np.where(are_bounds(rows), np.nan, speedups)
    for _, family in groupby(range(len(compilers)), key=lambda n: release(compilers[n])[0]):
        members = list(family)
        axes.plot(at[members], joined[members], color=series.colour)
    marks.points(axes, rows, at.astype(float), speedups, series)
    marks.whiskers(axes, rows, at.astype(float), upright=True)


def _table(view: View, name: str, rows: pd.DataFrame) -> Table:
    operations = view.operations(rows)[-_MOST_OPERATIONS:]
    lines = pd.concat(
        in_order(own, "compiler", by_release(own["compiler"])) for _, own in by(rows, "variant")
    )
    costs = with_verdicts(
        where(view.costs, **rows[["machine", "scheme"]].iloc[0]), view.analysis.tables
    )
    leaks = {(row["variant"], row["compiler"]): caveats.leak_mark(row) for row in each_row(costs)}

    def compiler(heading: str, key: str) -> Cell:
        return text(
            heading, lambda row: label(row[key]) + leaks.get((row["variant"], row[key]), "")
        )

    cells = [
        text("Variant"),
        compiler("Over", "baseline_compiler"),
        compiler("Compiler", "compiler"),
    ]
    for operation in operations:
        cells += across([numeric(label(operation), caveats.ratio_cell)], operation=operation)
    caption = _WORDS.caption(view, rows, where(costs, operation=operations[-1]))
    return build_table(name, caption, lines, cells, line_per=["variant", "compiler"], nested=2)


def release_tables(analysis: Analysis) -> list[Table]:
    if not (groups := figure_groups(table_of(analysis, "compilers"), "scheme", "machine")):
        return []
    view = view_of(analysis)
    return [_table(view, f"compilers{suffix}", rows) for suffix, rows in groups]


def _last_costs(view: View, sweep: pd.DataFrame) -> list[pd.DataFrame]:
    """In the last operation, those of each variant that several compilers built."""
    case = sweep[["machine", "scheme"]].iloc[0]
    costs = estimated(where(view.costs, **case, operation=view.operations(sweep)[-1]))
    costs = costs[(costs["cost"] > 0) & costs.duplicated("variant", keep=False)]
    return [own for _, own in by(costs, "variant")[-_MOST_STEPS:]]


def _step_findings(view: View, sweep: pd.DataFrame) -> Iterator[str]:
    known = estimated(sweep)
    known = known[known.duplicated(["baseline", "variant", "operation"], keep=False)]
    for step in _steps(view, sweep):
        if not (rows := step.of(known)).empty:
            speedups = rows.groupby("operation", sort=False)["speedup"]
            yield _WORDS.step(step, rows, widest=(speedups.max() / speedups.min()).idxmax())


def release_sections(analysis: Analysis) -> Iterator[Section]:
    if not (tables := release_tables(analysis)):
        return
    view = view_of(analysis)
    sweeps = [rows for _, rows in _sweeps(view)]
    costs = _last_costs(view, sweeps[0]) if sweeps else []
    blocks: list[Block] = [
        _WORDS.setting(view, leading_compiler(view), are_all_seeded(analysis.machines)),
        _WORDS.spreads(costs),
    ]
    for rows in sweeps[:_MOST_CASES_IN_THE_PAPER]:
        if findings := list(_step_findings(view, rows)):
            blocks += [_WORDS.about_steps(view, rows), Bullets(findings)]
    blocks += [Figures("compilers"), *tables[:_MOST_CASES_IN_THE_PAPER]]
    if len(tables) > _MOST_CASES_IN_THE_PAPER:
        blocks.append("tables/compilers.csv and tables/speedups.csv have the other schemes.")
    answers = [_WORDS.answer(costs)] if costs else []
    yield Section("Across compilers", blocks, "compilers", answers)
