"""The handshakes that may stand side by side: each scheme's fastest build on one machine.

Protocols differ only in who takes which role, so one protocol's rows serve for all.
"""

from dataclasses import dataclass
from typing import NamedTuple

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import BUILD, grouped_rows, key_of
from pqcycles.features.handshakes.tables import handshakes
from pqcycles.report.rows import rows_of
from pqcycles.util import numbers
from pqcycles.util.files import slug

RATIO = "keygen_plus_decaps_over_encaps"
_OTHER = {"client": "server", "server": "client"}


class Role(NamedTuple):
    side: str  # which takes it in a sheet's rows
    work: str
    players: str  # who takes it in each protocol


def roles() -> tuple[Role, Role]:
    generating = handshakes().generating_side
    encapsulating = {protocol: _OTHER[side] for protocol, side in generating.items()}

    def role(sides: dict[str, str], work: str) -> Role:
        players = ", ".join(f"{protocol} {side}" for protocol, side in sides.items())
        return Role(next(iter(sides.values())), work, players)

    return role(dict(generating), "keygen + decaps"), role(dict(encapsulating), "encaps")


@dataclass(frozen=True)
class FigureGroup:
    suffix: str  # of its files' names
    where: str  # to end a phrase with; empty if there is one machine
    unit: str
    alone: list[Row]  # cheapest first, each with its row of balance.csv
    hybrids: list[Row]

    @property
    def costs(self) -> str:
        return f"{numbers.listed(row['statistic'] for row in self.alone)} {self.unit}"

    def has(self, quantity: str) -> bool:
        return any(row[f"{side}_{quantity}"] > 0 for row in self.alone for side in _OTHER)


def sheets(analysis: Analysis) -> list[FigureGroup]:
    if "handshakes" not in analysis.tables:
        return []
    build = (*BUILD, "unit")
    balance = grouped_rows(rows_of(analysis, "balance"), *build)  # ours come before imported ones
    protocol = next(iter(handshakes().generating_side))
    rows = [
        balance[key_of(row, build)][0] | row
        for row in rows_of(analysis, "handshakes")
        if row["fastest"] and row["protocol"] == protocol
    ]
    groups = grouped_rows(rows, "machine", "unit")
    several = len(groups) > 1
    found = []
    for number, ((machine, unit), own) in enumerate(groups.items(), start=1):
        own.sort(key=lambda row: row["client_cost"] + row["server_cost"])
        found.append(
            FigureGroup(
                suffix=f".{number}-{slug(machine)}" * several,
                where=f" on {machine}" * (several and bool(machine)),
                unit=unit,
                alone=[row for row in own if not row["hybrid_with"]],
                hybrids=[row for row in own if row["hybrid_with"]],
            )
        )
    return found
