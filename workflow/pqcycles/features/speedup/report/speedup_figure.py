"""The main step's speedup: of every operation, and of those that an application calls."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.speedup.report.featured import largest_first
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import caveats, marks
from pqcycles.report.axes import label_below, legend_above, name_rows, named_panels
from pqcycles.report.frames import by, end_to_end, pages, unique, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import View, by_kind, case_pages
from pqcycles.util import numbers

_MOST_OPERATIONS = 18
_MOST_SCHEMES = 60
_MOST_PANELS = 3


def axis_label(view: View, rows: pd.DataFrame) -> tuple[str, str]:
    return (
        f"Speedup of {view.main_step} ({view.ratio_of(rows)}); higher\N{NO-BREAK SPACE}is"
        "\N{NO-BREAK SPACE}better",
        view.where(rows),
    )


def _caption(view: View, rows: pd.DataFrame, of_what: str) -> str:
    gain = f" ({view.main_step.gain})" if view.main_step and view.main_step.gain else ""
    return (
        f"Speedup of {view.main_step}{gain} {of_what}. The dashed line marks no change. "
        + marks.about_intervals(rows)
    )


def operation_speedups(view: View) -> Iterator[Plot]:
    if view.many:
        yield from _by_scheme(view, "speedup", view.main[~view.main["operation"].isin(END_TO_END)])
    elif not view.main.empty:
        for name, rows in case_pages("speedup", view.main, operation=_MOST_OPERATIONS):
            yield _by_operation(view, name, rows)


def end_to_end_speedups(view: View) -> Iterator[Plot]:
    rows = end_to_end(view.main)
    if view.many:
        for kind, own in by_kind(view.analysis, rows):
            yield from _by_scheme(view, f"end-to-end.{kind}", own)
    elif not rows.empty:
        for name, own in case_pages("end-to-end", rows):
            yield _as_bars(view, name, own)


def _by_operation(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations = largest_first(rows, "speedup")
    series = marks.series_of(unique(rows["case"]))
    height = 0.3 + len(operations) * marks.row_inches(len(series))
    figure = new_figure(max(height, 0.7), wide=marks.needs_page(operations))
    axes = figure.subplots()
    marks.series_dots(axes, rows, ("case", series), ("operation", operations))
    marks.speedup_axis(axes, marks.reach(rows))
    name_rows(axes, operations)
    legend_above(figure, marks.dot_keys(series, rows))
    label_below(figure, *axis_label(view, rows))
    return Plot(name, _caption(view, rows, "for each operation, on a log axis"), figure)


def _as_bars(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations = view.operations(rows)
    series = marks.series_of(unique(rows["case"]))
    figure = new_figure(0.35 + len(operations) * (0.125 * len(series) + 0.06), wide=False)
    axes = figure.subplots()
    for case, own in by(rows, "case"):
        heights = series[case].heights(own["operation"], operations)
        marks.bars(axes, own, "speedup", heights, series[case])
    axes.set_xlim(0, (1.24 if caveats.any_bound(rows) else 1.18) * max(1, *marks.reach(rows)))
    marks.no_change(axes)
    name_rows(axes, operations)
    legend_above(figure, marks.bar_keys(series, rows))
    label_below(figure, *axis_label(view, rows))
    return Plot(name, _caption(view, rows, "in the calls that an application makes"), figure)


def _by_scheme(view: View, name: str, rows: pd.DataFrame) -> Iterator[Plot]:
    """For many schemes: one row per case, and one panel per operation."""
    for page, own in pages(name, rows, operation=_MOST_PANELS, case=_MOST_SCHEMES):
        cases, operations = unique(own["case"]), view.operations(own)
        figure = new_figure(0.5 + 0.115 * len(cases))
        panels = named_panels(figure, cases, operations)
        for axes, operation in zip(panels, operations, strict=True):
            shown, series = where(own, operation=operation), marks.Series()
            marks.dots(axes, shown, series.heights(shown["case"], cases), series)
            marks.speedup_axis(axes, marks.reach(own), most_ticks=5)
        legend_above(figure, marks.dot_keys({}, own))
        label_below(figure, *axis_label(view, own))
        yield Plot(page, _caption(view, own, f"in {numbers.listed(operations)}"), figure)
