"""The handshakes that are shown side by side: each scheme's fastest build on one machine.

Protocols differ only in which side takes which role, so only the one in use is shown.
"""

from typing import NamedTuple

import pandas as pd

from pqcycles.analysis.columns import BUILD
from pqcycles.analysis.rows import each_row
from pqcycles.features.handshakes.protocols import handshakes
from pqcycles.features.handshakes.tables import WITH_OWN_KEY
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.frames import FigureGroup, any_positive, figure_groups, first, having, where
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import phrase

_WORDS = prose_of(__file__)
RATIO = "keygen_plus_decaps_over_encaps"
_OTHER = {"client": "server", "server": "client"}


class Role(NamedTuple):
    side: str  # that takes this role in a group's rows
    work: str

    def __str__(self) -> str:
        return f"{self.side.capitalize()}: {self.work}"


def roles() -> tuple[Role, Role]:
    side = handshakes().protocols[handshakes().shown].generating_side
    work = f"{phrase('keygen')} + {phrase('decaps')}"
    return Role(side, work), Role(_OTHER[side], phrase("encaps"))


def about_keys(rows: pd.DataFrame) -> str:
    """A sentence to end a caption with, if some build decapsulates with a loaded key."""
    if (kept := where(rows, decaps_operation=WITH_OWN_KEY)).empty:
        return ""
    is_shared = kept["variant"].isin(rows.drop(kept.index)["variant"])
    variants = kept["variant"].map(phrase)
    return _WORDS.keys(variants.mask(is_shared, kept["scheme"].map(phrase) + " " + variants))


class HandshakeGroup(FigureGroup):
    """Rows of handshakes.csv with the ratio from balance.csv, cheapest first."""

    @property
    def hybrids(self) -> pd.DataFrame:
        return having(self.rows, "hybrid_with")

    @property
    def defined(self) -> pd.DataFrame:
        """The hybrids that a specification defines."""
        return having(self.hybrids, "group")

    @property
    def undefined(self) -> pd.DataFrame:
        return self.hybrids.drop(self.defined.index)

    @property
    def alone(self) -> pd.DataFrame:
        return self.rows.drop(self.hybrids.index)

    @property
    def on_machine(self) -> str:
        """Ends a phrase. It is empty if there is only one machine."""
        return f" on {phrase(self.machine)}" if self.suffix and self.machine else ""

    @property
    def costs(self) -> str:
        return cost_name(each_row(self.rows), first(self.rows, "unit"))

    def has(self, quantity: str) -> bool:
        return any(any_positive(self.alone, f"{side}_{quantity}") for side in _OTHER)


def handshake_groups(view: View) -> list[HandshakeGroup]:
    if (rows := view.table("handshakes")).empty:
        return []
    build = [*BUILD, "unit"]
    balance = view.tables["balance"].drop_duplicates(build)  # ours come before imported ones
    rows = where(having(rows, "fastest"), protocol=handshakes().shown)
    rows = rows.merge(balance[[*build, RATIO, f"{RATIO}_ci_low", f"{RATIO}_ci_high"]], on=build)
    rows = rows.assign(total=rows["client_cost"] + rows["server_cost"])
    return [
        HandshakeGroup(suffix, own.sort_values("total", kind="stable"))
        for suffix, own in figure_groups(rows, "machine", "unit")
    ]
