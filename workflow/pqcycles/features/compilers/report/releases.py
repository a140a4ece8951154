"""How each step's gain changes from one release of a compiler to the next."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pqcycles.analysis.quality import are_bounds, estimated
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import records
from pqcycles.build.toolchains.pins import release
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_below, legend_above, log_axis, shortened, wrapped
from pqcycles.report.caveats import ratio_cell
from pqcycles.report.document import Block, Bullets, Column, Figures, Section, Table
from pqcycles.report.leading_compiler import leading_compiler
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import Step, View, by, end_to_end, pages, unique, view_of
from pqcycles.util import numbers
from pqcycles.util.files import slug

_MOST_STEPS = 3
_MOST_OPERATIONS = 8
_MOST_CASES_IN_THE_PAPER = 3


def _sweeps(analysis: Analysis) -> Iterator[tuple[View, str, pd.DataFrame]]:
    """For each scheme on each machine that several compilers built: a name, and its speedups."""
    if "compilers" not in analysis.tables:
        return
    view = view_of(analysis)
    groups = view.speedups.groupby(["machine", "scheme"], sort=False)
    found = [rows for _, rows in groups if rows["compiler"].nunique() > 1]
    for number, rows in enumerate(found, start=1):
        yield view, f".{number}-{slug(rows['scheme'].iloc[0])}" * (len(found) > 1), rows


def _in_order(rows: pd.DataFrame) -> list[str]:
    """Families as the study has them, and each one's releases oldest first."""
    names = unique(rows["compiler"])
    families = [release(name)[0] for name in names]
    return sorted(names, key=lambda name: (families.index(release(name)[0]), release(name)[1]))


def _steps(view: View, rows: pd.DataFrame) -> list[Step]:
    return [step for step in view.steps if not step.of(rows).empty][-_MOST_STEPS:]


def _title(step: Step) -> str:
    return f"{step.gain[:1].upper()}{step.gain[1:]} ({step})" if step.gain else str(step)


def release_plots(analysis: Analysis) -> Iterator[Plot]:
    for view, suffix, rows in _sweeps(analysis):
        for name, page in pages(f"compilers{suffix}", rows, "operation", _MOST_OPERATIONS):
            if not view.many and _steps(view, page):
                yield _draw(view, name, page)


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    steps, compilers = _steps(view, rows), _in_order(rows)
    series = marks.series_of(view.operations(rows))
    figure = new_figure(style.PAGE if len(steps) > 1 or len(compilers) > 10 else style.COLUMN, 2.5)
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
    label_below(figure, f"{scheme} on {view.processor(machine)}; {view.ratio_of(rows)}")
    caption = (
        f"The gain of each step for {scheme}, by compiler. Both builds of a speedup come from the "
        f"compiler named below it. The dashed line marks no change. {marks.about_intervals(rows)}"
    )
    return Plot(name, caption, figure)


def _line(axes: Axes, rows: pd.DataFrame, compilers: list[str], series: marks.Series) -> None:
    """Releases of one family are joined, and a build that failed leaves a hole."""
    rows = rows.set_index("compiler").reindex(compilers)
    # Side by side, so that operations with equal gains do not hide each other.
    at = np.arange(len(compilers)) + (series.number - (series.among - 1) / 2) * 0.4 / series.among
    speedups = rows["speedup"].to_numpy(float)
    joined = np.where(are_bounds(rows), np.nan, speedups)
    for _, family in groupby(range(len(compilers)), key=lambda n: release(compilers[n])[0]):
        members = list(family)
        axes.plot(at[members], joined[members], color=series.colour)
    marks.points(axes, rows, at.astype(float), speedups, series)
    axes.vlines(at, rows["ci_low"], rows["ci_high"], color=style.INK, linewidth=0.5, zorder=4)


def _table(view: View, name: str, rows: pd.DataFrame) -> Table:
    operations = view.operations(rows)[-_MOST_OPERATIONS:]
    shown = rows.to_dict("records")
    cells = {(row["variant"], row["compiler"], row["operation"]): ratio_cell(row) for row in shown}
    lines = [
        [variant * (place == 0), own["baseline_compiler"].iloc[0] * (place == 0), compiler]
        + [cells.get((variant, compiler, operation), numbers.NONE) for operation in operations]
        for variant, own in by(rows, "variant")
        for place, compiler in enumerate(_in_order(own))
    ]
    caption = (
        f"Speedup of each compiler's build of {rows['scheme'].iloc[0]} over the first compiler's "
        f"build of the same variant, on {view.processor(rows['machine'].iloc[0])}. Higher is better. "
        "= marks the verdict \u2018same\u2019, and ? \u2018unclear\u2019."
        f"{caveats.legend(shown)} tables/compilers.csv has the intervals."
    )
    columns = [Column("Variant"), Column("Over"), Column("Compiler")]
    return Table(name, caption, columns + [Column(name, True) for name in operations], lines)


def release_tables(analysis: Analysis) -> Iterator[Table]:
    if "compilers" in analysis.tables:
        view = view_of(analysis)
        groups = analysis.tables["compilers"].groupby(["machine", "scheme"], sort=False)
        for number, ((_, scheme), rows) in enumerate(groups, start=1):
            yield _table(
                view, "compilers" + f".{number}-{slug(str(scheme))}" * (len(groups) > 1), rows
            )


def _finding(step: Step, rows: pd.DataFrame) -> str:
    """For the operation on which compilers differ most, and then for the last whole one."""
    speedups = rows.groupby("operation", sort=False)["speedup"]
    chosen = [
        str((speedups.max() / speedups.min()).idxmax()),
        *unique(end_to_end(rows)["operation"])[-1:],
    ]
    spans = []
    for operation in dict.fromkeys(chosen):
        own = rows[rows["operation"] == operation].sort_values("speedup", kind="stable")
        low, high = (
            f"{numbers.ratio(row['speedup'])}{numbers.TIMES} ({row['compiler']}"
            + ", noisy" * (row["quality"] == "noisy")
            + ")"
            for row in (own.iloc[0], own.iloc[-1])
        )
        spans.append(f"for {operation}, from {low} to {high}")
    return f"{_title(step)} differs most between compilers {'. It runs, '.join(spans)}."


def release_sections(analysis: Analysis) -> Iterator[Section]:
    sweeps, tables = list(_sweeps(analysis)), list(release_tables(analysis))
    if not tables:
        return
    together = " in one process, on the same inputs" * (analysis.run.method.protocol == "paired")
    blocks: list[Block] = [
        f"The builds of all compilers were timed{together or ' in the same jobs'}."
    ]
    for view, _, _ in sweeps[:1]:
        if (one := leading_compiler(view)) is not view:
            first = one.main["compiler"].iloc[0]
            blocks.append(f"Other sections show {first} alone, and the CSV tables have all.")
    for view, _, rows in sweeps[:_MOST_CASES_IN_THE_PAPER]:
        known = estimated(rows)
        known = known[known.duplicated(["baseline", "variant", "operation"], keep=False)]
        steps = [step for step in _steps(view, rows) if not step.of(known).empty]
        blocks.append(f"{rows['scheme'].iloc[0]} on {rows['machine'].iloc[0]}:" * (len(sweeps) > 1))
        blocks.append(Bullets([_finding(step, step.of(known)) for step in steps]))
        blocks.append(caveats.left_out(records(rows), "comparison").strip() * bool(steps))
    blocks += [Figures("compilers"), *tables[:_MOST_CASES_IN_THE_PAPER]]
    if len(tables) > _MOST_CASES_IN_THE_PAPER:
        blocks.append("tables/compilers.csv and tables/speedups.csv have the other schemes.")
    yield Section("Across compilers", blocks)
