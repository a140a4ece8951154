"""Gathers what was stored of each build, beside its timing on the same machine."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from pqcycles.analysis.context import AnalysisContext
from pqcycles.features.instructions.stored import FILES, PASS, Counted
from pqcycles.model.runfolder.samples import read_samples

Row = dict[Any, Any]
BUILD = ["machine", "scheme", "variant", "compiler"]


@dataclass(frozen=True)
class Operation:
    """Its rows of each of FILES, which have counts over all its inputs."""

    inputs: list[int]
    functions: list[Row]
    calls: list[Row]
    loops: list[Row]

    @property
    def total(self) -> int:
        return sum(self.inputs)


@dataclass
class Build:
    names: Row  # by BUILD
    counted: Counted
    asked: list[str]  # the study's operations
    timed: dict[str, Row]  # its rows of summary.csv, by operation
    operations: dict[str, Operation] = field(default_factory=dict)


def read_builds(context: AnalysisContext) -> list[Build]:
    """In the study's order, and only those that every job found sound."""
    entries = {entry.key: entry for entry in context.run.builds}
    asked = {scheme.name: scheme.operations for scheme in context.run.schemes}
    status = {
        tuple(row[:-1]): row[-1] for row in context.tables["builds"][[*BUILD, "status"]].values
    }
    timed: dict[tuple[str, ...], dict[str, Row]] = defaultdict(dict)
    for row in context.tables["summary"].to_dict("records"):
        timed[tuple(row[key] for key in BUILD)][row["operation"]] = row

    builds: dict[tuple[str, str], Build] = {}
    for machine, job in context.jobs_of(PASS):
        stored: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        for file in FILES if job.files else ():
            for row in read_samples(context.folder, job, f"{file}.parquet").to_dict("records"):
                stored[row["build"], row["operation"], file].append(row)
        for key, found in job.found.items():
            if not (entry := entries.get(key)):
                continue
            name = machine, entry.scheme, entry.variant, context.compilers[entry.compiler]
            if status.get(name, "ok") != "ok":
                continue
            names, counted = dict(zip(BUILD, name, strict=True)), Counted.model_validate(found)
            build = builds.setdefault(
                (machine, key), Build(names, counted, asked[entry.scheme], timed[name])
            )
            if counted.problem:
                build.counted = counted
            for operation in build.asked:
                if inputs := [row["instructions"] for row in stored[key, operation, "inputs"]]:
                    others = (stored[key, operation, f] for f in ("functions", "calls", "loops"))
                    build.operations[operation] = Operation(inputs, *others)
    order = [(machine, key) for machine in context.jobs for key in entries]
    return [builds[key] for key in order if key in builds]
