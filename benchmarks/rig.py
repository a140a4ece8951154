"""Runs studies by the steps that the workflow runs, without Snakemake's start-up or the paper."""

import sys
from itertools import count
from pathlib import Path
from typing import Any

from pqcycles.analysis.result import Analysis
from pqcycles.build.compile import Built, compile_build
from pqcycles.build.harness import compile_harness
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.identify import DEFAULT, identify_toolchains
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.pipeline.measuring.submission import run_submission
from pqcycles.planning.pending import planned_jobs
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.results.analyse import analyse
from pqcycles.runner.machine import granted_cpus
from pqcycles.util.progress import Kind, Reporter

COMMAND = [sys.executable, "-m", "pqcycles"]


class _Silent(Reporter):
    def say(self, kind: Kind, text: str, number: float = 0) -> None:
        pass


class Rig:
    """`home` is a user's working folder, which may gain manifests and variants."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.catalogue = Catalogue(home)
        self.latest = RunFolder(home)
        self.cpu = granted_cpus()[-1]
        self._toolchain = provide_toolchain(*identify_toolchains([DEFAULT], home).values())
        self._harness = compile_harness(self._toolchain)
        self._built: dict[str, Built] = {}
        self._numbers = count(1)

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)
        self.catalogue = Catalogue(self.home)

    def run(self, **keys: Any) -> Analysis:
        """A new run, with a seed of its own."""
        number = next(self._numbers)
        study = load_study(self.catalogue, ("benchmark", keys | {"seed": number}), "benchmark")
        plan = make_plan(self.catalogue, study, "benchmark")
        folder = self.latest = RunFolder(self.home / "runs" / str(number))
        plan.run.save(folder.record_file)
        self._build(plan, folder)
        for job in planned_jobs(plan, submitted=False):
            run_submission(
                plan,
                folder,
                job,
                self._toolchain,
                self._harness,
                self._built.__getitem__,
                _Silent(None),
            )
        return analyse(folder)

    def _build(self, plan: Plan, folder: RunFolder) -> None:
        for entry in (entry for entry in plan.run.builds if not entry.lacking):
            if entry.key not in self._built:
                recipe = plan.recipes[entry.key]
                tree = fetch_source(plan.sources[recipe.source])
                self._built[entry.key] = compile_build(entry, recipe, tree, self._toolchain)
            self._built[entry.key].record.save(folder.build_file(entry))


def measuring_seconds(analysis: Analysis) -> float:
    return float(analysis.tables["jobs"]["seconds"].sum())
