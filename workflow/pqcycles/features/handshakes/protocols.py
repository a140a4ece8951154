"""The protocols and groups of config/handshakes.yaml."""

from functools import cache
from typing import Literal

from pqcycles.model.names import folded
from pqcycles.model.typed import Typed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT


class Group(Typed):
    scheme: str
    partner: str = ""
    defined_by: str


class Protocol(Typed):
    status: Literal["standard", "expired draft"]
    generating_side: Literal["client", "server"]
    groups: dict[str, Group] = {}

    def group_of(self, scheme: str, partner: str = "") -> str:
        """Empty if no specification defines one."""
        wanted = folded(scheme), folded(partner)
        found = (
            n for n, g in self.groups.items() if (folded(g.scheme), folded(g.partner)) == wanted
        )
        return next(found, "")


class Handshakes(Typed):
    protocols: dict[str, Protocol]
    partner: str

    @property
    def shown(self) -> str:
        """The protocol of the figure and the paper's tables."""
        return next(iter(self.protocols))

    def partners_of(self, scheme: str) -> list[str]:
        groups = (group for own in self.protocols.values() for group in own.groups.values())
        defined = (g.partner for g in groups if g.partner and folded(g.scheme) == folded(scheme))
        return list(dict.fromkeys([self.partner, *defined]))


@cache
def handshakes() -> Handshakes:
    file = ROOT / "config" / "handshakes.yaml"
    return Handshakes.parse(read_mapping(file), file)
