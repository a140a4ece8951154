"""What the gap between portable and rewritten code is made of."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import geometric_mean

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row
from pqcycles.report import caveats, marks, style
from pqcycles.report.axes import label_below, legend_above, named_panels
from pqcycles.report.document import Block, Figures, Section, Table
from pqcycles.report.frames import unique, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.prose import each_setting, prose_of
from pqcycles.report.table_builder import build_table, formatted, if_short, numeric, text
from pqcycles.report.view import Step, View, case_pages, view_of
from pqcycles.util.numbers import whole_percent
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__, whole_percent=whole_percent, geometric_mean=geometric_mean)
_ENDS = ["baseline", "through", "variant"]
_MOST_PANELS = 3
_MOST_OPERATIONS = 18
_MOST_ROWS_IN_THE_PAPER = 45


def _gaps(analysis: Analysis) -> Iterator[tuple[View, str, pd.DataFrame]]:
    """Each gap's name and rows, labelled as the view's are."""
    if "gap" not in analysis.tables:
        return
    view = view_of(analysis)
    labels = view.speedups[["machine", "scheme", "compiler", "case", "setting", "unit"]]
    groups = analysis.tables["gap"].merge(labels.drop_duplicates()).groupby(_ENDS, sort=False)
    for number, (_, rows) in enumerate(groups, start=1):
        yield view, f"gap-{number}" if number > 1 else "gap", rows


def _steps(view: View, rows: pd.DataFrame) -> list[Step]:
    baseline, _, variant = rows[_ENDS].iloc[0]
    run, timed = view.analysis.run, set(view.speedups["variant"])
    order = run.study.variants
    later = [v for v in order[order.index(baseline) + 1 : order.index(variant) + 1] if v in timed]
    return [
        Step(a, b, run.variants[b].gain_over.get(a, "")) for a, b in pairwise([baseline, *later])
    ]


def gap_plots(analysis: Analysis) -> Iterator[Plot]:
    for view, gap, rows in _gaps(analysis):
        if not view.many:
            for name, page in case_pages(gap, rows, case=_MOST_PANELS, operation=_MOST_OPERATIONS):
                yield _draw(view, name, page)


def _draw(view: View, name: str, rows: pd.DataFrame) -> Plot:
    steps, operations, cases = _steps(view, rows), view.operations(rows), unique(rows["case"])
    baseline = steps[0].baseline
    series = marks.series_of([f"{s.variant} ({s.gain})" if s.gain else s.variant for s in steps])
    wide = marks.needs_page(operations, len(cases))
    figure = new_figure(0.5 + len(operations) * (0.06 * len(steps) + 0.04), wide=wide)
    panels = named_panels(figure, operations, cases, sharex=True)
    drawn = []
    for axes, case in zip(panels, cases, strict=True):
        own = where(view.speedups, case=case, baseline=baseline)
        before = dict.fromkeys(operations, 1.0)
        bound: set[str] = set()
        for step, one in zip(steps, series.values(), strict=True):
            stage = own[(own["variant"] == step.variant) & own["operation"].isin(operations)]
            # A bar that starts from an upper bound rests on it too.
            drawn.append(
                stage.assign(upper_bound=are_bounds(stage) | stage["operation"].isin(bound))
            )
            _step_bars(axes, drawn[-1], before, one, operations)
            bound = set(stage["operation"][are_bounds(stage)])
            before |= dict(zip(stage["operation"], 1 / stage["speedup"], strict=True))
        marks.no_change(axes)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.xaxis.grid(True)
    panels[0].set_xlim(0, max(1.04, panels[0].get_xlim()[1]))
    legend_above(figure, marks.bar_keys(series, pd.concat(drawn)))
    label_below(figure, f"Cost as a share of {baseline}'s; lower is better", view.where(rows))
    caption = (
        f"From {baseline} to {steps[-1].variant}. Each bar runs from the cost before a step to the "
        f"cost after it, so its length is what that step saves, or adds. {marks.about_intervals(rows)}"
    )
    return Plot(name, caption, figure)


def _step_bars(
    axes: Axes,
    stage: pd.DataFrame,
    before: dict[str, float],
    series: marks.Series,
    operations: list[str],
) -> None:
    heights = series.heights(stage["operation"], operations)
    start = np.array([before[operation] for operation in stage["operation"]])
    after, most, least = (
        1 / stage[key].to_numpy(float) for key in ("speedup", "ci_low", "ci_high")
    )
    axes.barh(
        heights,
        after - start,
        series.thickness * 0.85,
        left=start,
        color=marks.faces(stage, series.colour),
        edgecolor=series.colour,
        hatch=marks.hatches(stage),
    )
    axes.hlines(heights, least, most, color=style.INK, linewidth=0.5, zorder=4)
    axes.plot(
        [*least, *most], [*heights, *heights], "|", color=style.INK, ms=2.2, mew=0.4, zorder=4
    )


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


def gap_tables(analysis: Analysis) -> Iterator[Table]:
    return (_table(*gap) for gap in _gaps(analysis))


def gap_sections(analysis: Analysis) -> Iterator[Section]:
    findings, answers = [], []
    exhibits: list[Block] = []
    for view, name, rows in _gaps(analysis):
        findings += each_setting(rows, _WORDS.shares)
        answers += each_setting(rows, _WORDS.answer)
        exhibits += [Figures(name), if_short(_table(view, name, rows), _MOST_ROWS_IN_THE_PAPER)]
    if findings:
        yield Section("What the gap is made of", [*findings, *exhibits], "gap", answers[:2])
