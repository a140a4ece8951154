"""The instruction sets that config/architectures.yaml describes."""

import platform
from functools import cache

from pqcycles.model.names import folded
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT
from pqcycles.util.record import Record

_OTHER_SPELLINGS = {"amd64": "x86_64", "x8664": "x86_64", "x64": "x86_64", "arm64": "aarch64"}


class Architecture(Record):
    loader: str
    cpu: str  # qemu's name for the processor that it emulates, with its options
    vector_bits: int  # of that processor's widest vectors
    features: list[str]  # as /proc/cpuinfo would name them


@cache
def architectures() -> dict[str, Architecture]:
    given = read_mapping(ROOT / "config" / "architectures.yaml")
    return {name: Architecture.model_validate(facts) for name, facts in given.items()}


def architecture_name(spelling: str) -> str:
    """Returns the name that `uname -m` uses."""
    return _OTHER_SPELLINGS.get(folded(spelling), folded(spelling))


def host_architecture() -> str:
    return platform.machine()
