"""The paper's section on who pays in a handshake."""

from collections.abc import Iterator
from operator import itemgetter

from pqcycles.analysis.quality import AS_GIVEN, IMPORTED, estimated
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.handshakes.report import tables
from pqcycles.features.handshakes.report.groups import (
    RATIO,
    HandshakeGroup,
    handshake_groups,
    roles,
)
from pqcycles.features.handshakes.tables import handshakes, takes_partner
from pqcycles.report import caveats
from pqcycles.report.document import Block, Figures, Section
from pqcycles.report.findings import name_and_noise, span, times
from pqcycles.report.frames import extremes, first, table_of, where
from pqcycles.report.table_builder import if_short
from pqcycles.util import numbers
from pqcycles.wording.citations import cite_method

_UNEVEN = 1.1
_MOST_GROUPS = 4  # whose tables are printed


def handshake_sections(analysis: Analysis) -> Iterator[Section]:
    if not (groups := handshake_groups(analysis)):
        return
    shown = groups[:_MOST_GROUPS]
    blocks: list[Block] = [
        *(answers := list(map(_who_pays, shown))),
        " ".join([_roles(), *map(_imbalance, shown)]),
        " ".join(_limits(groups)),
        Figures("handshakes"),
    ]
    for group in shown:
        blocks += [tables.alone_table(group), tables.hybrid_table(group)]
    yield Section(
        "Who pays in a handshake", blocks, "handshakes", answers[:2], list(_discussion(shown[0]))
    )


def _who_pays(group: HandshakeGroup) -> str:
    if (known := estimated(group.alone)).empty:
        return ""
    protocol, side = next(iter(handshakes().generating_side.items()))
    generating, encapsulating = (role.side for role in roles())
    cheapest = each_row(known)[0]
    paid = {name: numbers.count(cheapest[f"{name}_cost"]) for name in ("client", "server")}
    ratios = span(known, RATIO, times, name_and_noise("scheme"))
    which = f"With the cheapest, {cheapest['scheme']}" if len(known) > 1 else "Per handshake"
    return (
        f"In a {protocol} key exchange{group.on_machine}, the {side} pays {ratios} what the "
        f"{encapsulating} pays. {which}, that is {paid[generating]} {cheapest['unit']} for the "
        f"{generating} and {paid[encapsulating]} for the {encapsulating}.{_hybrid_cost(group)}"
    )


def _hybrid_cost(group: HandshakeGroup) -> str:
    both = estimated(group.hybrids).merge(
        estimated(group.alone), on="scheme", suffixes=("", "_alone")
    )
    if both.empty:
        return ""
    growth = span(
        both.assign(growth=both["total"] / both["total_alone"]),
        "growth",
        times,
        itemgetter("scheme"),
    )
    return f" A hybrid with {first(both, 'hybrid_with')} takes {growth} the work of the KEM alone."


def _discussion(group: HandshakeGroup) -> Iterator[str]:
    generating, encapsulating = (role.side for role in roles())
    if len(known := estimated(group.alone)) < 2:
        return
    heavier = int((known[RATIO] > _UNEVEN).sum())
    yield (
        f"The side that generates the key does at least {_UNEVEN - 1:.0%} more work with {heavier} of the "
        f"{len(known)} schemes. "
        f"Here that is the {generating}, which spares the {encapsulating}. A protocol that swaps the "
        "roles swaps the costs too."
    )
    sent = known.assign(sent=known["client_sends_bytes"] + known["server_sends_bytes"]).dropna(
        subset="sent"
    )
    if len(sent) > 1 and (smallest := extremes(sent, "sent")[0])["scheme"] != first(sent, "scheme"):
        yield (
            f"The least work and the fewest bytes do not go together: {first(sent, 'scheme')} sends "
            f"{first(sent, 'sent'):,.0f} bytes, where {smallest['scheme']} sends {smallest['sent']:,.0f} "
            f"and takes {times(smallest['total'] / first(sent, 'total'))} the work."
        )


def _roles() -> str:
    sides = handshakes().generating_side
    who = numbers.listed(
        f"the {side} in {protocol}" + cite_method("tls") * (protocol == "TLS 1.3")
        for protocol, side in sides.items()
    )
    return (
        "With ephemeral keys, one side generates a key pair, sends the public key and "
        f"decapsulates: {who}. The other encapsulates and sends the ciphertext."
    )


def _imbalance(group: HandshakeGroup) -> str:
    if (known := estimated(group.alone)).empty:
        return f"The costs{group.on_machine} are upper bounds, so no ratio can be given."
    ratios = span(known, RATIO, numbers.ratio, name_and_noise("scheme"))
    return (
        f"The ratio of the first side's cost to the other's{group.on_machine} is {ratios}."
        + caveats.left_out(group.alone, "scheme")
    )


def _limits(groups: list[HandshakeGroup]) -> Iterator[str]:
    yield "Only the key exchange counts: no certificate, signature, key schedule or network."
    lacks = {"sends_bytes": "sizes, so no bytes", "per_second": "wall time, so no rate"}
    for quantity, words in lacks.items():
        if not any(group.has(quantity) for group in groups):
            yield f"These results have no {words} can be given."
    lacking = [group for group in groups if group.hybrids.empty and takes_partner(group.rows).any()]
    if lacking:
        machines = numbers.listed(group.on_machine.strip() for group in lacking)
        imported = all((group.rows["quality"] == IMPORTED).all() for group in lacking)
        yield (
            f"There is no hybrid{f' {machines}' * (len(lacking) < len(groups))}, as that needs "
            f"{handshakes().partner} timed in the same run on the same machine."
        )
        if imported:
            yield "Import its results with the others."
    if len(groups) > _MOST_GROUPS:
        yield f"The tables show the first {_MOST_GROUPS} machines; tables/handshakes.csv has all."


def imported_sections(analysis: Analysis) -> Iterator[Section]:
    balance = table_of(analysis, "balance")
    if not balance.empty and not (given := where(balance, statistic=AS_GIVEN)).empty:
        yield Section("Balance", [if_short(tables.balance_table(given), file_type="csv")])
