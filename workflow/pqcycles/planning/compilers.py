"""Which compiler builds which variant. A variant for another architecture gets a cross compiler."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from pqcycles.build.toolchains.architectures import architecture_name, host_architecture
from pqcycles.build.toolchains.identify import cross_toolchain, toolchain_key
from pqcycles.model.plan import ToolchainPlan
from pqcycles.model.variant import Variant


@dataclass(frozen=True)
class Pairing:
    variant: str
    key: str
    toolchain: ToolchainPlan
    lacking: str | None = None  # why this compiler cannot build it


def is_native(variant: Variant) -> bool:
    return architecture_name(variant.architecture or host_architecture()) == host_architecture()


def pair_compilers(
    toolchains: Mapping[str, ToolchainPlan], variants: Mapping[str, Variant]
) -> list[Pairing]:
    """Returns the pairs ordered by compiler, and then by variant."""
    pairings = []
    for (key, toolchain), (name, variant) in product(toolchains.items(), variants.items()):
        if is_native(variant):
            pairings.append(Pairing(name, key, toolchain))
            continue
        try:
            cross = cross_toolchain(toolchain, architecture_name(str(variant.architecture)))
            pairings.append(Pairing(name, toolchain_key(cross), cross))
        except ValueError as error:
            pairings.append(Pairing(name, key, toolchain, str(error)))
    return pairings
