"""Builds and gates a whole plan on this machine, and times nothing."""

from collections.abc import Callable, Iterator

from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.model.runfolder.selection import compiled_entries
from pqcycles.pipeline.building import prepare_builder
from pqcycles.pipeline.direct import Compiled
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.gate.gate import gate_builds
from pqcycles.runner.harness import start_harness
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.runner.placement import choose_cpu, watch_cpus
from pqcycles.util.locks import while_nothing_is_timed


def gate_plan(plan: Plan, warn: Callable[[str], None]) -> Iterator[list[Candidate]]:
    """Each scheme's builds in turn. Between two schemes, a measurement may take the machine."""
    one_link = plan.run.method.model_copy(update={"layouts": 1})  # only timing needs the others
    builder = prepare_builder(plan.with_run(method=one_link), warn)
    runner = builder.toolchains[plan.harness_toolchain]
    for entries in filter(None, compiled_entries(plan.run).values()):
        with while_nothing_is_timed():
            builds = {built.record.key: built for built in builder.build(entries)}
        yield _gate(plan, Compiled(runner, builder.harness, builds), entries)


def gate_compiled(plan: Plan, compiled: Compiled) -> Iterator[list[Candidate]]:
    """The same, for a plan that is already compiled."""
    for entries in filter(None, compiled_entries(plan.run).values()):
        yield _gate(plan, compiled, entries)


def _gate(plan: Plan, compiled: Compiled, entries: list[BuildEntry]) -> list[Candidate]:
    candidates = [Candidate(e, plan.recipes[e.key], compiled.builds[e.key]) for e in entries]
    machine = Machine()
    with while_nothing_is_timed():
        cpu = choose_cpu(machine, granted_cpus(), watch_cpus(machine))
        with start_harness(compiled.toolchain, compiled.harness, cpu) as harness:
            gate_builds(harness, machine, candidates, plan.run.method, plan.timeout)
    return candidates
