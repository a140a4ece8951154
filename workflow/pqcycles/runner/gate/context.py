"""What a feature's own part of the gate is given."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Harness


@dataclass(frozen=True)
class GateContext:
    harness: Harness
    toolchain: Toolchain  # in which the harness runs
    candidates: Sequence[Candidate]  # of one scheme
    timeout: float


# It surrounds the common gate, so it can prepare a build's files, and check those that passed.
OwnGate = Callable[[GateContext], AbstractContextManager[None]]
