"""Builds and gates a whole plan on this machine, and times nothing."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pqcycles.build.compile import compile_build
from pqcycles.build.harness import compile_harness
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.model.runfolder.selection import compiled_entries
from pqcycles.pipeline.direct import Compiled
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.gate.gate import gate_builds
from pqcycles.runner.harness import start_harness
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.runner.placement import choose_cpu, watch_cpus
from pqcycles.util.locks import while_nothing_is_timed


def gate_plan(plan: Plan, toolchains: Mapping[str, Toolchain]) -> Iterator[list[Candidate]]:
    """Each scheme's builds in turn. Between two schemes, a measurement may take the machine."""
    runner = toolchains[plan.harness_toolchain]
    with while_nothing_is_timed():
        trees = {key: fetch_source(source) for key, source in plan.sources.items()}
        program = compile_harness(runner)

    def compiled(entry: BuildEntry) -> Candidate:
        recipe = plan.recipes[entry.key]
        built = compile_build(entry, recipe, trees[recipe.source], toolchains[recipe.toolchain])
        return Candidate(entry, recipe, built)

    for entries in filter(None, compiled_entries(plan.run).values()):
        with while_nothing_is_timed():
            candidates = [compiled(entry) for entry in entries]
            _gate(plan, runner, program, candidates)
        yield candidates


def gate_compiled(plan: Plan, compiled: Compiled) -> Iterator[list[Candidate]]:
    """The same, for a plan that is already compiled."""
    for entries in filter(None, compiled_entries(plan.run).values()):
        candidates = [Candidate(e, plan.recipes[e.key], compiled.builds[e.key]) for e in entries]
        with while_nothing_is_timed():
            _gate(plan, compiled.toolchain, compiled.harness, candidates)
        yield candidates


def _gate(plan: Plan, runner: Toolchain, program: Path, candidates: list[Candidate]) -> None:
    machine = Machine()
    cpu = choose_cpu(machine, granted_cpus(), watch_cpus(machine))
    with start_harness(runner, program, cpu) as harness:
        gate_builds(harness, machine, candidates, plan.run.method, plan.timeout)
