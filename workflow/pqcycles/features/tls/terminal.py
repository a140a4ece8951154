"""The terminal's table of what each side pays in each library."""

from collections.abc import Iterator
from operator import itemgetter

from pqcycles.features.tls.cases import CASES, SIDES
from pqcycles.report.terminal import Stored, TextTable, ranked_cost
from pqcycles.util.grouping import grouped


def _summary(stored: Stored) -> Iterator[TextTable]:
    settings = grouped(stored.tables.get("tls", []), itemgetter("machine", "compiler", "unit"))
    for (machine, compiler, unit), rows in settings.items():
        cells = {(row["side"], row["scheme"], row["library"]): ranked_cost(row) for row in rows}
        libraries = [
            name for name in stored.run.study.variants if name in {key[2] for key in cells}
        ]
        lines = []
        for side in (side for side in SIDES if any(row["side"] == side for row in rows)):
            lines.append([side])
            lines += [
                [CASES[scheme].label, *(cells.get((side, scheme, own), "-") for own in libraries)]
                for scheme in dict.fromkeys(row["scheme"] for row in rows)
            ]
        yield TextTable(
            f"TLS 1.3 on {machine}, {compiler}: {unit} per handshake, lower is better",
            ["handshake", *libraries],
            lines,
            {"*": "* cheapest, or tied", "(": "(mean, as signing varies)", "-": "- not timed"},
            ends_with_text=False,
            crowded=True,
            brevity=5,
        )


TERMINAL = _summary
