"""The main step's speedup: of every operation, and of those that an application calls."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.features.speedup.report.featured import largest_first
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import caveats, marks
from pqcycles.report.frames import end_to_end, pages, unique
from pqcycles.report.panels import draw_speedups, panel_per, row_inches, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import View, by_kind, case_pages
from pqcycles.util import numbers
from pqcycles.wording.labels import phrase

_MOST_OPERATIONS = 18
_MOST_SCHEMES = 60
_MOST_PANELS = 3


def _axis_label(view: View, rows: pd.DataFrame) -> tuple[str, str]:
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
        for kind, own in by_kind(view, rows):
            yield from _by_scheme(view, f"end-to-end.{kind}", own)
    elif not rows.empty:
        for name, own in case_pages("end-to-end", rows):
            yield _as_bars(view, name, own)


def _by_operation(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations, rows = largest_first(rows, "speedup"), marks.in_series(rows, "case")
    height = max(0.7, 0.3 + len(operations) * row_inches(rows["case"].nunique()))
    figure, panels = row_panels([("", rows)], "operation", operations, height, narrow=True)
    draw_speedups(panels)
    explain(figure, marks.dot_keys(rows), *_axis_label(view, rows))
    return Plot(name, _caption(view, rows, "for each operation, on a log axis"), figure)


def _as_bars(view: View, name: str, rows: pd.DataFrame) -> Plot:
    operations, rows = view.operations(rows), marks.in_series(rows, "case")
    height = 0.35 + len(operations) * (0.125 * rows["case"].nunique() + 0.06)
    figure, [(axes, rows)] = row_panels([("", rows)], "operation", operations, height, narrow=True)
    marks.valued_bars(axes, rows, "speedup", room=1.26 if caveats.any_bound(rows) else 1.2)
    marks.no_change(axes)
    explain(figure, marks.bar_keys(rows), *_axis_label(view, rows))
    return Plot(name, _caption(view, rows, "in the calls that an application makes"), figure)


def _by_scheme(view: View, name: str, rows: pd.DataFrame) -> Iterator[Plot]:
    """For many schemes: one row per case, and one panel per operation."""
    for page, own in pages(name, rows, operation=_MOST_PANELS, case=_MOST_SCHEMES):
        cases, operations = unique(own["case"]), view.operations(own)
        parts = panel_per(marks.one_series(own), "operation", operations)
        figure, panels = row_panels(parts, "case", cases, 0.5 + 0.115 * len(cases))
        draw_speedups(panels, most_ticks=5)
        explain(figure, marks.caveat_keys(own), *_axis_label(view, own))
        caption = _caption(view, own, f"in {numbers.listed(map(phrase, operations))}")
        yield Plot(page, caption, figure)
