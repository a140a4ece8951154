"""Builds and measures a plan in this process, for commands that cannot wait for Snakemake."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pqcycles.build.compile import Built
from pqcycles.build.projects.tools import provide_tools
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.pipeline.building import prepare_builder
from pqcycles.pipeline.measuring.submission import run_submission
from pqcycles.planning.pending import pending_work, planned_jobs
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.progress import Reporter


@dataclass(frozen=True)
class Compiled:
    toolchain: Toolchain  # in which the harness runs
    harness: Path
    builds: dict[str, Built]  # by key


def compile_plan(plan: Plan, reporter: Reporter) -> Compiled:
    builder = prepare_builder(plan, partial(reporter.say, "warning"))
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
