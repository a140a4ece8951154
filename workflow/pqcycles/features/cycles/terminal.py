"""cycles.csv in the terminal."""

from collections.abc import Iterator

from pqcycles.analysis.breadth import MOST_COMPILERS
from pqcycles.model.manifest import OPERATIONS
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.terminal import Stored, TextRow, TextTable, short_cost, trust_mark
from pqcycles.util import numbers
from pqcycles.util.grouping import grouped
from pqcycles.wording.labels import label

_ONE_SCREEN = 16  # rows; with more, a ranking takes its place if there is one
_MOST_ROWS = 60


def _operations(row: TextRow) -> tuple[str, ...]:
    return max(OPERATIONS.values(), key=lambda names: sum(bool(row[name]) for name in names))


def _cells(row: TextRow, name: str) -> list[str]:
    if not row[name]:
        return ["-", ""]
    speedup = row[f"{name}_speedup"]
    marks = "*" if row[f"{name}_best"] == "true" else ""
    marks += trust_mark({key: row[f"{name}_{key}"] for key in ("quality", "upper_bound")})
    return [marks + short_cost(row[name]), f"{numbers.speedup(float(speedup))}x" if speedup else ""]


def _summary(stored: Stored) -> Iterator[TextTable]:
    total = len(every := stored.tables["cycles"])
    if len({row["compiler"] for row in every}) > MOST_COMPILERS:
        every = [row for row in every if row["compiler"] == every[0]["compiler"]]
    every = every[:_MOST_ROWS]
    groups = grouped(every, lambda row: (row["machine"], row["compiler"], _operations(row)))
    for (machine, compiler, offered), rows in groups.items():
        operations = [name for name in offered if any(row[name] for row in rows)]
        lines = []
        for scheme, own in grouped(rows, lambda row: row["scheme"]).items():
            for at, row in enumerate(own):
                cells = (cell for name in operations for cell in _cells(row, name))
                lines.append(["" if at else label(scheme), row["variant"], *cells])
        costs = (
            row | {"operation": name, "statistic": row[f"{name}_statistic"]}
            for row in rows
            for name in operations
        )
        yield TextTable(
            f"{machine}, {compiler}: {cost_name(costs, rows[0]['unit'])} per call, with any speedup",
            ["scheme", "variant", *(heading for name in operations for heading in (name, ""))],
            lines,
            {"*": "* best, or tied"},
            "" if len(every) == total else f"tables/cycles.md has all {total:,} builds",
            ends_with_text=False,
            crowded=True,
            names=2,
            brevity=3 if total <= _ONE_SCREEN else 1,
        )


TERMINAL = _summary
