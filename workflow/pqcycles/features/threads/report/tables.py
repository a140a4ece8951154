"""The tables of a study of threads, for people to read."""

from collections.abc import Iterator
from itertools import product

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.threads.report.groups import FigureGroup, labelled_rows, sheets
from pqcycles.features.threads.report.published import (
    latencies_beside,
    publication,
    slowdowns_beside,
)
from pqcycles.features.threads.stored import ALL, SINGLE
from pqcycles.report.document import Column, Table
from pqcycles.util import numbers

_EXPERIMENTS = (ALL, SINGLE)
_LAYOUT = ("threads", "placement", "threads_per_core")


def thread_tables(analysis: Analysis) -> Iterator[Table]:
    for sheet in sheets(analysis):
        makers = (slowdown_table, throughput_table, published_latencies, published_slowdowns)
        yield from (table for make in makers if (table := make(sheet)).rows)
    if (table := smt_table(analysis)).rows:
        yield table


def _two_places(value: float) -> str:
    return f"{value:.2f}" if value < 9.995 else numbers.ratio(value)


def _mark(row: Row) -> str:
    return numbers.NOISY if row.get("quality") == "noisy" else ""


def _legend(rows: list[Row]) -> str:
    return f" {numbers.NOISY} is noisy." * any(map(_mark, rows))


def _slowdown(row: Row) -> str:
    return f"{_mark(row)}{_two_places(row['mean_slowdown'])} ({_two_places(row['max_slowdown'])})"


def _estimate(row: Row, figure: str, prefix: str) -> str:
    value, low, high = row[figure], row[f"{prefix}_ci_low"], row[f"{prefix}_ci_high"]
    return f"{_mark(row)}{numbers.ratio(value)} {numbers.ratio_interval(value, low, high)}".strip()


def _lines(rows: list[Row], *keys: str) -> Iterator[tuple[str, dict[tuple[str, str], Row]]]:
    """For each line its build, named once, and its rows by experiment and operation."""
    for (build,), own in grouped_rows(rows, "build").items():
        for number, alike in enumerate(grouped_rows(own, *keys).values()):
            yield "" if number else build, {(r["experiment"], r["operation"]): r for r in alike}


def slowdown_table(sheet: FigureGroup) -> Table:
    arms = list(product(_EXPERIMENTS, sheet.operations))
    loaded = [row for row in sheet.rows if row["threads"] > 1]
    return Table(
        f"threads-slowdown{sheet.suffix}",
        f"The mean slowdown of a thread on {sheet.machine}, and the largest in brackets, in the "
        f"experiments all and single.{_legend(loaded)}",
        [Column("build", names_row=True), Column(sheet.workers, True, names_row=True)]
        + [Column(operation, True, experiment) for experiment, operation in arms],
        [
            [build, str(rows[arms[0]]["threads"]), *(_slowdown(rows[arm]) for arm in arms)]
            for build, rows in _lines(loaded, *_LAYOUT)
        ],
    )


def throughput_table(sheet: FigureGroup) -> Table:
    operations, body = sheet.operations, []
    for build, rows in _lines(sheet.rows, *_LAYOUT):
        first, single = rows[ALL, operations[0]], [rows[SINGLE, name] for name in operations]
        rates = [_mark(row) + numbers.compact(row["operations_per_second"]) for row in single]
        latency = _estimate(first, "normalised_latency", "latency")
        body.append([build, str(first["threads"]), first["placement"], *rates, latency])
    return Table(
        f"threads-throughput{sheet.suffix}",
        f"Calls a second of all {sheet.workers} together on {sheet.machine}, and the normalised "
        f"latency with its 95% interval.{_legend(sheet.rows)}",
        [
            *(Column("build"), Column(sheet.workers, True), Column("placement")),
            *(Column(name, True, "calls a second") for name in operations),
            Column("normalised latency"),
        ],
        body,
    )


def smt_table(analysis: Analysis) -> Table:
    rows = labelled_rows(analysis, "smt")
    names = ["machine"] * (len(analysis.machines) > 1) + ["build", "operation"]
    return Table(
        "smt",
        "Two threads on one core. Throughput is over that of one thread, with that of two cores "
        f"beside it. Latency is over that on two cores. Intervals are 95%.{_legend(rows)}",
        [
            *map(Column, names),
            *(Column("one core", False, "throughput"), Column("two cores", True, "throughput")),
            Column("latency"),
        ],
        [
            [
                *(row[name] for name in names),
                _estimate(row, "throughput_gain", "throughput"),
                numbers.ratio(row["two_core_gain"]),
                _estimate(row, "latency_cost", "latency"),
            ]
            for row in rows
        ],
    )


def published_latencies(sheet: FigureGroup) -> Table:
    matched, body = latencies_beside(sheet), []
    for build, rows in _lines(matched, "threads_per_core"):
        [ours] = rows.values()
        cells = [
            cell
            for row in (ours, ours["theirs"])
            for cell in (row["placement"], _mark(row) + _two_places(row["normalised_latency"]))
        ]
        body.append([build, f"{ours['threads_per_core']:g}", *cells])
    return Table(
        f"threads-published-latency{sheet.suffix}",
        f"Normalised latency on {sheet.machine}, beside that of {publication().author}. "
        f"{publication().caveat}{_legend(matched)}",
        [Column("build"), Column("threads a core", True)]
        + [
            Column(heading, heading == "latency", group)
            for group in ("this run", "published")
            for heading in ("placement", "latency")
        ],
        body,
    )


def published_slowdowns(sheet: FigureGroup) -> Table:
    matched, body = slowdowns_beside(sheet), []
    for build, rows in _lines(matched, "operation", "threads_per_core"):
        first = next(iter(rows.values()))
        ours = [rows[experiment, first["operation"]] for experiment in _EXPERIMENTS]
        cells = [_slowdown(row) for own in ours for row in (own, own["theirs"])]
        body.append([build, first["operation"], f"{first['threads_per_core']:g}", *cells])
    sources = ("this run", "published")
    return Table(
        f"threads-published-slowdown{sheet.suffix}",
        f"Mean and largest slowdown on {sheet.machine}, beside those of {publication().author}. "
        f"{publication().caveat}{_legend(matched)}",
        [Column("build"), Column("operation"), Column("threads a core", True)]
        + [Column(source, True, name) for name in _EXPERIMENTS for source in sources],
        body,
    )
