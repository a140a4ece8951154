"""The readable tables of a study of threads."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row
from pqcycles.features.threads.report.groups import labelled_rows, loaded, thread_groups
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
from pqcycles.report.table_builder import (
    Cell,
    across,
    build_table,
    formatted,
    interval,
    numeric,
    text,
)
from pqcycles.util import numbers

_EXPERIMENTS = (ALL, SINGLE)
_LAYOUT = ("threads", "placement", "threads_per_core")
_IMPORTED = {
    "threads": "Threads",
    "mean_slowdown": "Mean slowdown",
    "max_slowdown": "Largest slowdown",
    "normalised_latency": "Normalised latency",
}
_PER_CORE = formatted("threads per core", "threads_per_core", "{:g}".format)


def thread_tables(analysis: Analysis) -> Iterator[Table]:
    for group in thread_groups(analysis):
        makers = (slowdown_table, throughput_table, published_latencies, published_slowdowns)
        yield from (table for make in makers if (table := make(group)).rows)
    yield from smt_table(analysis)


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
    caption += caveats.legend(rows)
    lines = in_order(rows, "build")
    return build_table(name, caption, lines, cells, line_per=["build", *keys], nested=1)


def slowdown_table(group: FigureGroup) -> Table:
    cells = [
        Cell(Column("build", names_row=True), "build"),
        Cell(Column(first(group.rows, "workers"), True, names_row=True), "threads"),
    ]
    for experiment, name in product(_EXPERIMENTS, unique(group.rows["operation"])):
        cells += across(
            [numeric(name, _slowdown)], experiment, experiment=experiment, operation=name
        )
    caption = (
        f"The mean slowdown of a thread on {group.machine}, and the largest in brackets, in the "
        "experiments \u2018all\u2019 and \u2018single\u2019."
    )
    return _table(f"threads-slowdown{group.suffix}", caption, loaded(group.rows), cells, *_LAYOUT)


def throughput_table(group: FigureGroup) -> Table:
    workers, operations = first(group.rows, "workers"), unique(group.rows["operation"])
    cells = [text("build"), numeric(workers, "threads"), text("placement")]
    for name in operations:
        rate = _marked(name, "operations_per_second", numbers.compact)
        cells += across([rate], "calls per second", experiment=SINGLE, operation=name)
    latency = text("normalised latency", partial(_estimate, "normalised_latency", "latency_"))
    cells += across([latency], experiment=ALL, operation=operations[0])
    caption = (
        f"Calls per second of all {workers} together on {group.machine}, and the normalised "
        "latency with its 95% interval."
    )
    return _table(f"threads-throughput{group.suffix}", caption, group.rows, cells, *_LAYOUT)


def smt_table(analysis: Analysis) -> Iterator[Table]:
    if (rows := labelled_rows(analysis, "smt")).empty:
        return
    cells = [
        *map(text, ["machine"] * (len(analysis.machines) > 1) + ["build", "operation"]),
        text("one core", partial(_estimate, "throughput_gain", "throughput_"), "throughput"),
        formatted("two cores", "two_core_gain", numbers.ratio, "throughput"),
        text("latency", partial(_estimate, "latency_cost", "latency_")),
    ]
    caption = (
        "Two threads on one core. Throughput is relative to one thread, with that of two cores "
        "beside it. Latency is relative to two cores. Intervals are 95%."
    )
    yield build_table("smt", caption + caveats.legend(rows), rows, cells)


def imported_slowdowns(rows: pd.DataFrame) -> Table:
    caption = "The cost with other threads running over the cost alone, as the file gives it."
    cells = imported_cells(rows, _IMPORTED, "experiment", "placement")
    return build_table("threads", caption, rows, cells)


def published_latencies(group: FigureGroup) -> Table:
    cells = [text("build"), _PER_CORE]
    values = [text("placement"), _marked("latency", "normalised_latency", _two_places)]
    for source in (OURS, THEIRS):
        cells += across(values, source, source=source)
    study = publication()
    caption = (
        f"Normalised latency on {group.machine}, beside that of {study.author}. {study.caveat}"
    )
    name, rows = f"threads-published-latency{group.suffix}", latencies_beside(group.rows)
    return _table(name, caption, rows, cells, "threads_per_core")


def published_slowdowns(group: FigureGroup) -> Table:
    cells = [text("build"), text("operation"), _PER_CORE]
    for name, source in product(_EXPERIMENTS, (OURS, THEIRS)):
        cells += across([numeric(source, _slowdown)], name, experiment=name, source=source)
    caption = (
        f"Mean and largest slowdown on {group.machine}, beside those of {publication().author}. "
        f"{publication().caveat}"
    )
    name, rows = f"threads-published-slowdown{group.suffix}", slowdowns_beside(group.rows)
    return _table(name, caption, rows, cells, "operation", "threads_per_core")
