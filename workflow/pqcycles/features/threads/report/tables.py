"""The readable tables of a study of threads."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.features.threads.report.groups import labelled_rows, loaded
from pqcycles.features.threads.report.published import (
    OURS,
    THEIRS,
    latencies_beside,
    publication,
    slowdowns_beside,
)
from pqcycles.features.threads.stored import ALL, SINGLE
from pqcycles.report import caveats
from pqcycles.report.document import Column, Table
from pqcycles.report.frames import FigureGroup, first, in_order, unique
from pqcycles.report.imported import imported_cells
from pqcycles.report.prose import SAY
from pqcycles.report.table_builder import (
    Cell,
    across,
    build_table,
    differing,
    formatted,
    interval,
    numeric,
    text,
)
from pqcycles.report.view import View
from pqcycles.util import numbers
from pqcycles.wording.labels import Name, label

_EXPERIMENTS = {name: f"Experiment \u2018{name}\u2019" for name in (ALL, SINGLE)}
_LAYOUT = ("threads", "placement", "threads_per_core")
_IMPORTED = {
    "threads": "Threads",
    "mean_slowdown": "Mean slowdown",
    "max_slowdown": "Largest slowdown",
    "normalised_latency": "Normalised latency",
}
_BUILD = Cell(Column("Build", names_row=True), lambda row: Name(row["build"], row["scheme"]))
_PER_CORE = formatted("Threads per core", "threads_per_core", "{:g}".format)


def _two_places(value: float) -> str:
    return f"{value:.2f}" if value < 9.995 else numbers.ratio(value)


def _marked(heading: str, key: str, show: Callable[[float], str]) -> Cell:
    return numeric(heading, lambda row: caveats.mark(row) + show(row[key]))


def _slowdown(row: Row) -> str:
    mean, largest = (_two_places(row[key]) for key in ("mean_slowdown", "max_slowdown"))
    return f"{caveats.mark(row)}{mean} ({largest})"


def _estimate(key: str, prefix: str, row: Row) -> str:
    return f"{caveats.mark(row)}{numbers.ratio(row[key])} {interval(row, key, prefix)}".strip()


def _table(name: str, caption: str, rows: pd.DataFrame, cells: list[Cell], *keys: str) -> Table:
    """One line per build and combination of `keys`."""
    caption, lines = f"{caption} {SAY.legend(rows)}".strip(), in_order(rows, "build")
    return build_table(name, caption, lines, [_BUILD, *cells], line_per=["build", *keys], nested=1)


def _workers(rows: pd.DataFrame) -> Cell:
    return Cell(Column(first(rows, "workers").capitalize(), True, names_row=True), "threads")


def slowdown_table(view: View, group: FigureGroup) -> Table:
    cells = [_workers(group.rows)]
    for experiment, name in product(_EXPERIMENTS, unique(group.rows["operation"])):
        cell = numeric(label(name), _slowdown)
        cells += across([cell], _EXPERIMENTS[experiment], experiment=experiment, operation=name)
    caption = f"Mean and, in brackets, largest slowdown of a thread on {view.where(group.rows)}."
    return _table(f"threads-slowdown{group.suffix}", caption, loaded(group.rows), cells, *_LAYOUT)


def throughput_table(view: View, group: FigureGroup) -> Table:
    operations = unique(group.rows["operation"])
    cells = [_workers(group.rows), text("Placement")]
    for name in operations:
        rate = _marked(label(name), "operations_per_second", numbers.compact)
        cells += across([rate], "Calls per second", experiment=SINGLE, operation=name)
    latency = text("Normalised latency", partial(_estimate, "normalised_latency", "latency_"))
    cells += across([latency], experiment=ALL, operation=operations[0])
    caption = f"Total throughput, and latency with its 95% interval, on {view.where(group.rows)}."
    return _table(f"threads-throughput{group.suffix}", caption, group.rows, cells, *_LAYOUT)


def smt_table(view: View) -> Iterator[Table]:
    if (rows := labelled_rows(view, "smt")).empty:
        return
    cells = [
        *differing(rows, "machine"),
        text("Operation"),
        text("One core", partial(_estimate, "throughput_gain", "throughput_"), "Throughput"),
        formatted("Two cores", "two_core_gain", numbers.ratio, "Throughput"),
        text("Latency", partial(_estimate, "latency_cost", "latency_")),
    ]
    caption = (
        f"Two threads on one core of {view.where(rows)}, with 95% intervals. Throughput is "
        "relative to one thread, and latency to two cores."
    )
    yield _table("smt", caption, rows, cells, "machine", "operation")


def imported_slowdowns(view: View) -> Table:
    rows = view.tables["threads"]
    caption = f"The cost beside other threads over the cost alone, on {view.where(rows)}, as given."
    cells = imported_cells(rows, _IMPORTED, "experiment", "placement")
    return build_table("threads", caption, rows, cells)


def _beside(what: str, view: View, group: FigureGroup) -> str:
    return (
        f"{what} on {view.where(group.rows)}, beside what {publication().author} published for "
        "other code on another processor."
    )


def published_latencies(view: View, group: FigureGroup) -> Table:
    cells = [_PER_CORE]
    values = [text("Placement"), _marked("Latency", "normalised_latency", _two_places)]
    for source in (OURS, THEIRS):
        cells += across(values, source.capitalize(), source=source)
    name, rows = f"threads-published-latency{group.suffix}", latencies_beside(group.rows)
    return _table(name, _beside("Normalised latency", view, group), rows, cells, "threads_per_core")


def published_slowdowns(view: View, group: FigureGroup) -> Table:
    cells = [text("Operation"), _PER_CORE]
    for name, source in product(_EXPERIMENTS, (OURS, THEIRS)):
        cell = numeric(source.capitalize(), _slowdown)
        cells += across([cell], _EXPERIMENTS[name], experiment=name, source=source)
    caption = _beside("Mean and largest slowdown", view, group)
    name, rows = f"threads-published-slowdown{group.suffix}", slowdowns_beside(group.rows)
    return _table(name, caption, rows, cells, "operation", "threads_per_core")
