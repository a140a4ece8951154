"""The paper's section on who pays in a handshake."""

from collections.abc import Iterator

from pqcycles.analysis.quality import AS_GIVEN, estimated
from pqcycles.features.handshakes.protocols import handshakes
from pqcycles.features.handshakes.report import tables
from pqcycles.features.handshakes.report.groups import (
    RATIO,
    HandshakeGroup,
    handshake_groups,
    roles,
)
from pqcycles.features.handshakes.tables import takes_partner
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.frames import having, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import if_short
from pqcycles.report.view import View

_WORDS = prose_of(
    __file__, handshakes=handshakes, roles=roles, RATIO=RATIO, MOST_GROUPS=tables.MOST_GROUPS
)


def _who_pays(group: HandshakeGroup) -> str:
    alone = estimated(group.alone)
    alone = alone.assign(sent=alone["client_sends_bytes"] + alone["server_sends_bytes"])
    hybrids = estimated(group.hybrids).merge(alone, on="scheme", suffixes=("", "_alone"))
    hybrids["growth"] = hybrids["total"] / hybrids["total_alone"]
    defined, undefined = having(hybrids, "group"), where(hybrids, group="")
    return _WORDS.who_pays(group, alone.dropna(subset="sent"), defined, undefined)


def handshake_sections(view: View) -> Iterator[Section]:
    if not (groups := handshake_groups(view)):
        return
    shown = groups[: tables.MOST_GROUPS]
    unpartnered = [own for own in groups if own.hybrids.empty and takes_partner(own.rows).any()]
    lacking = [key for key in ("sends_bytes", "per_second") if not any(g.has(key) for g in groups)]
    blocks: list[Block] = [
        _WORDS.who_does_what(),
        *map(_who_pays, shown),
        _WORDS.limits(groups, lacking, unpartnered),
        Figures("handshakes"),
        *(table for group in shown for table in tables.group_tables(view, group)),
    ]
    answers = [_WORDS.answer(group) for group in shown[:2]]
    yield Section("Who pays in a handshake", blocks, "handshakes", answers)


def imported_sections(view: View) -> Iterator[Section]:
    balance = view.table("balance")
    if not balance.empty and not (given := where(balance, statistic=AS_GIVEN)).empty:
        table = tables.balance_table(view, given)
        yield Section("Balance", [if_short(table, file_type="csv")])
