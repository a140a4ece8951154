"""The terminal's list of timing leaks."""

from collections import Counter
from collections.abc import Iterator

from pqcycles.features.constant_time.stored import PASS
from pqcycles.report.terminal import Line, Stored, TextRow, TextTable
from pqcycles.util.grouping import grouped

_WORST_FIRST = ("leak", "suspected", "unchecked", "none-found")
_MOST_LINES = 10


def _build(row: TextRow) -> tuple[str, ...]:
    return row["machine"], row["scheme"], row["variant"], row["compiler"]


def _summary(stored: Stored) -> Iterator[TextTable | Line]:
    if PASS not in stored.run.passes or not (rows := stored.tables[PASS]):
        return
    leaks = (row for row in rows if row["verdict"] == "leak")
    places = grouped(leaks, lambda row: (row["scheme"], row["function"], row["kind"]))
    lines = [
        [scheme, str(len(set(map(_build, own)))), f"{kind} in {function} {_line(own[0])}"]
        for (scheme, function, kind), own in places.items()
    ]
    if lines:
        more = f"and {len(lines) - _MOST_LINES} more" if len(lines) > _MOST_LINES else ""
        yield TextTable(
            "Confirmed timing leaks", ["scheme", "builds", "where"], lines[:_MOST_LINES], note=more
        )
    worst = Counter(
        min((row["verdict"] for row in own), key=_WORST_FIRST.index)
        for own in grouped(rows, _build).values()
    )
    counts = ", ".join(f"{name} ({worst[name]})" for name in _WORST_FIRST if worst[name])
    yield Line(f"Builds checked for timing leaks: {counts}. See tables/{PASS}.csv.")


def _line(row: TextRow) -> str:
    return f"({row['file'].rpartition('/')[2]}:{row['line']})" if row["line"] else ""


TERMINAL = _summary
