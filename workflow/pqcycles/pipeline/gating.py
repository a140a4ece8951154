"""Puts one scheme's builds through the common gate and through those of the features."""

from collections.abc import Sequence
from contextlib import ExitStack

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features import registry
from pqcycles.model.plan import Plan
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.gate.context import GateContext
from pqcycles.runner.gate.gate import gate_builds
from pqcycles.runner.harness import Harness
from pqcycles.runner.machine import Machine


def gate_scheme(
    plan: Plan,
    toolchain: Toolchain,
    harness: Harness,
    machine: Machine,
    candidates: Sequence[Candidate],
) -> None:
    with ExitStack() as gates:
        for gate in registry.gates():
            gates.enter_context(gate(GateContext(harness, toolchain, candidates, plan.timeout)))
        gate_builds(harness, machine, candidates, plan.run.method, plan.timeout)
