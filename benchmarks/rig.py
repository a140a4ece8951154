"""Runs studies by the steps that the workflow runs, without Snakemake's start-up or the paper."""

import sys
from itertools import count
from pathlib import Path
from typing import Any

from pqcycles.analysis.result import Analysis
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.pipeline.direct import compile_plan, measure_plan
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.results.analyse import analyse
from pqcycles.runner.machine import granted_cpus
from pqcycles.util.progress import Kind, Reporter

COMMAND = [sys.executable, "-m", "pqcycles"]


class Silent(Reporter):
    def say(self, kind: Kind, text: str, number: float = 0) -> None:
        pass


class Rig:
    """`home` is a user's working folder, which may gain manifests and variants."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.catalogue = Catalogue(home)
        self.latest = RunFolder(home)
        self.cpu = granted_cpus()[-1]
        self._numbers = count(1)

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)
        self.catalogue = Catalogue(self.home)

    def run(self, **keys: Any) -> Analysis:
        """A new run, with a seed of its own, and so with its own draw of layouts."""
        number = next(self._numbers)
        study = load_study(self.catalogue, ("benchmark", keys | {"seed": number}), "benchmark")
        plan = make_plan(self.catalogue, study, "benchmark")
        folder = self.latest = RunFolder(self.home / "runs" / str(number))
        measure_plan(plan, compile_plan(plan, Silent(None)), folder, Silent(None))
        return analyse(folder)


def measuring_seconds(analysis: Analysis) -> float:
    return float(analysis.tables["jobs"]["seconds"].sum())
