"""Builds and measures a plan in this process, for commands that cannot wait for Snakemake."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pqcycles.build.compile import Built, compile_build
from pqcycles.build.harness import compile_harness
from pqcycles.build.layouts.link import with_layouts
from pqcycles.build.machine_code import with_machine_code
from pqcycles.build.projects.tools import provide_tools
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.pipeline.measuring.submission import run_submission
from pqcycles.planning.pending import pending_work, planned_jobs
from pqcycles.runner.machine import granted_cpus
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.progress import Reporter


@dataclass(frozen=True)
class Compiled:
    toolchain: Toolchain  # in which the harness runs
    harness: Path
    builds: dict[str, Built]  # by key


def compile_plan(plan: Plan, reporter: Reporter) -> Compiled:
    entries = [entry for entry in plan.run.builds if not entry.lacking]
    with while_nothing_is_timed():
        pool = ThreadPoolExecutor(len(granted_cpus()))
        try:
            trees = {key: pool.submit(fetch_source, own) for key, own in plan.sources.items()}
            toolchains = {key: provide_toolchain(own) for key, own in plan.toolchains.items()}
            for toolchain in toolchains.values():
                if warning := toolchain.fallback_warning:
                    reporter.say("warning", warning)
            provide_tools(plan.pass_tools)
            harness = compile_harness(toolchains[plan.harness_toolchain])

            def build(entry: BuildEntry) -> tuple[str, Built]:
                recipe = plan.recipes[entry.key]
                tree, toolchain = trees[recipe.source].result(), toolchains[recipe.toolchain]
                built = compile_build(entry, recipe, tree, toolchain)
                built = with_layouts(built, entry, recipe, toolchain, plan.run.method)
                return entry.key, with_machine_code(built, harness, plan.run.harness_sources(entry))

            return Compiled(
                toolchains[plan.harness_toolchain], harness, dict(pool.map(build, entries))
            )
        finally:
            pool.shutdown(cancel_futures=True)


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
