"""The terminal's table of the libraries at each operation, and how any builds' checks differ."""

import math
from collections.abc import Iterator

from pqcycles.features.libraries.margin import margin
from pqcycles.model.manifest import ON_EXCHANGES
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.terminal import Line, Stored, TextRow, TextTable, ranked_cost
from pqcycles.report.unlike_checks import UnlikeChecks
from pqcycles.util import numbers
from pqcycles.util.grouping import grouped


def _summary(stored: Stored) -> Iterator[TextTable | Line]:
    run = stored.run
    yield from _rankings(stored, run.study.variants)
    timed = (
        (row["machine"], row["scheme"], row["variant"], row["compiler"])
        for row in stored.tables["summary"]
        if row["operation"] in ON_EXCHANGES
    )
    if note := UnlikeChecks(run, stored.tables["optional_checks"]).note(timed):
        yield Line(note)


def _rankings(stored: Stored, order: list[str]) -> Iterator[TextTable]:
    every = stored.tables["libraries"]
    tables = grouped(every, lambda row: (row["machine"], row["compiler"], row["scheme"]))
    for (machine, compiler, scheme), rows in tables.items():
        operations = list(dict.fromkeys(row["operation"] for row in rows))
        cells = {(row["variant"], row["operation"]): ranked_cost(row) for row in rows}
        variants = [name for name in order if any(row["variant"] == name for row in rows)]
        yield TextTable(
            f"{scheme} on {machine}, {compiler}: {cost_name(rows, rows[0]['unit'])} per call, lower is better",
            ["variant", *(name.replace("_", "\n") for name in operations)],
            [[name, *(cells.get((name, own), "-") for own in operations)] for name in variants],
            {"*": "* fastest, or tied", "(": _about_means(rows)},
            ends_with_text=False,
            crowded=True,
            brevity=4,
        )


def _about_means(rows: list[TextRow]) -> str:
    """A mean over random inputs is far less precise than its three digits suggest."""
    margins = (margin(row) for row in rows if row["statistic"] == "mean")
    widths = [own for own in margins if not math.isnan(own)]
    within = f", within ±{numbers.percent(max(widths))}" if widths else ""
    return f"(mean of a cost that varies by design{within})"


TERMINAL = _summary
