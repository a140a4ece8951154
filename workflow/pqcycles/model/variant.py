"""A variant: which implementation is compiled, with which flags."""

from pqcycles.model.typed import Typed
from pqcycles.model.values import Flags, Name, Names

CONTROL = "control"


class Variant(Typed):
    """One entry of config/variants.yaml."""

    description: str = ""
    implementation: Name = "ref"
    flags: Flags
    clang_flags: Flags | None = None
    """In place of `flags`, where Clang needs others."""
    instruction_sets_of: Name | None = None
    """An implementation whose -m flags, and the features that they require, are added."""
    architecture: Name | None = None
    """On another host it is cross-compiled, gated under emulation, and not timed."""
    requires: Names = []
    """Processor features that the flags allow, as /proc/cpuinfo names them."""
    default: bool = False
    """Whether a study that names no variants has it."""
    gain_over: dict[Name, str] = {}
    """What its gain over another variant is called."""


class Variants(Typed):
    """config/variants.yaml."""

    variants: dict[Name, Variant]
