"""The terminal's view of a study of many schemes: one line per scheme, within 80 columns."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from pqcycles.analysis.quality import is_bound
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.caveats import leak_mark
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.terminal import (
    TRUST_MARKS,
    Line,
    Stored,
    TextRow,
    TextTable,
    mark_unverified,
    ranked_groups,
    trust_mark,
    used_marks,
)
from pqcycles.util import numbers
from pqcycles.wording.labels import label

_MARKS = TRUST_MARKS | {"*": "* varies by design", "=": "= ties with the fastest scheme"}
_STANDINGS = {"broken": "!", "not selected": "n", "superseded": "s", "withdrawn": "w"}
_MARKS |= {mark: f"{mark} {standing}" for standing, mark in _STANDINGS.items()}


def rankings(fastest: Sequence[TextRow]) -> Iterator[TextTable]:
    """One table per machine and kind of scheme, from the rows of fastest.csv."""
    for (machine, kind, unit), schemes in ranked_groups(fastest).items():
        yield _ranking(f"{machine}, {kind or 'schemes'}", unit, list(schemes.values()))


def _ranking(where: str, unit: str, schemes: list[dict[str, TextRow]]) -> TextTable:
    timed = list(dict.fromkeys(name for rows in schemes for name in rows))
    operations = [name for name in timed if name in END_TO_END] or timed[:3]
    shown = (rows[name] for rows in schemes for name in operations if name in rows)
    title = f"{where}: {cost_name(shown, unit)} per call of each fastest build"
    firsts = Counter(name for rows in schemes for name, row in rows.items() if row["rank"] == "1")
    lines = []
    for rows in sorted(schemes, key=lambda rows: _typical(rows, operations)):
        about = next(iter(rows.values()))
        costs = [_cost(rows[n], firsts[n] > 1) if n in rows else "-" for n in operations]
        variants = dict.fromkeys(_build(rows[name]) for name in operations if name in rows)
        level = (about["level"] or "-") + _STANDINGS.get(about["standing"], " ")
        lines.append([label(about["scheme"]), level, *costs, ", ".join(variants)])
    legend = used_marks(_MARKS, (cell for line in lines for cell in line[1:-1]))
    return TextTable(title, ["scheme", "level", *operations, "variant"], lines, legend, brevity=2)


def _build(row: TextRow) -> str:
    other = row.get("none_found_variant") if leak_mark(row) else ""
    return row["variant"] + leak_mark(row) + f", else {other}" * bool(other)


def _typical(rows: dict[str, TextRow], operations: list[str]) -> tuple[bool, float]:
    """Schemes with upper bounds come last."""
    bound = any(is_bound(rows[name]) for name in operations if name in rows)
    costs = [float(rows[name]["cost"] or 0) for name in operations if name in rows]
    logs = [math.log(cost) for cost in costs if cost > 0]
    return bound, sum(logs) / len(logs) if logs else math.inf


def _cost(row: TextRow, first_is_shared: bool) -> str:
    marks = "*" * (row["varies"] == "true")
    marks += "=" * (first_is_shared and row["rank"] == "1")
    return marks + trust_mark(row) + (numbers.compact(float(row["cost"])) if row["cost"] else "-")


def _counts(subject: str, values: list[str]) -> Iterator[Line]:
    if values:
        yield Line(
            f"{subject}: {', '.join(f'{value} ({n})' for value, n in Counter(values).items())}."
        )


def _summary(stored: Stored) -> Iterator[TextTable | Line]:
    ranked = list(rankings(stored.tables["fastest"]))
    yield from (mark_unverified(table, stored.tables["builds"]) for table in ranked)
    yield from _counts("-O3 against -O2", [row["verdict"] for row in stored.tables["optimisation"]])
    if ranked:
        yield from _counts("Anomalies", [row["problem"] for row in stored.tables["anomalies"]])


TERMINAL = _summary
