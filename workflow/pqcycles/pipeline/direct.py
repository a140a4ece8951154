"""Builds, gates and measures a plan in this process, for commands that cannot wait for Snakemake."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pqcycles.build.compile import Built
from pqcycles.build.projects.tools import provide_tools
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.model.runfolder.selection import compiled_entries
from pqcycles.pipeline.building import prepare_builder
from pqcycles.pipeline.gating import gate_scheme
from pqcycles.pipeline.measuring.submission import run_submission
from pqcycles.planning.pending import pending_work, planned_jobs
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import start_harness
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.runner.placement import choose_cpu, watch_cpus
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.progress import Reporter


@dataclass(frozen=True)
class Compiled:
    toolchain: Toolchain  # in which the harness runs
    harness: Path
    builds: dict[str, Built]  # by key


def compile_plan(plan: Plan) -> Compiled:
    builder = prepare_builder(plan)
    with while_nothing_is_timed():
        provide_tools(plan.pass_tools)
        builds = builder.build(entry for entry in plan.run.builds if not entry.lacking)
        by_key = {built.record.key: built for built in builds}
    return Compiled(builder.toolchains[plan.harness_toolchain], builder.harness, by_key)


def measure_plan(plan: Plan, compiled: Compiled, folder: RunFolder, reporter: Reporter) -> None:
    """Leaves an ordinary run folder, without a report."""
    plan.run.save(folder.record_file)
    for entry in plan.run.builds:
        if built := compiled.builds.get(entry.key):
            built.record.save(folder.build_file(entry))
    for job in pending_work(plan, folder, planned_jobs(plan, submitted=False)):
        run_submission(
            plan,
            folder,
            job,
            compiled.toolchain,
            compiled.harness,
            compiled.builds.__getitem__,
            reporter,
        )


def gate_plan(plan: Plan) -> Iterator[list[Candidate]]:
    """Each scheme's builds in turn. Between two schemes, a measurement may take the machine."""
    one_link = plan.run.method.model_copy(update={"layouts": 1})  # only timing needs the others
    builder = prepare_builder(plan.with_run(method=one_link))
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
            gate_scheme(plan, compiled.toolchain, harness, machine, candidates)
    return candidates
