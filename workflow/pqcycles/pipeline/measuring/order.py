"""Puts a scheme's builds in the order of the costs that the study's timing found."""

import math
from collections.abc import Mapping
from dataclasses import replace

from pqcycles.analysis.rows import each_row
from pqcycles.model.manifest import END_TO_END
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.results.measured import read_measured
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.passes import PassContext

Costs = Mapping[tuple[str, str], float]  # by the key of a build, and the operation


def timed_costs(folder: RunFolder, run: RunRecord, node: str) -> Costs:
    """Those of summary.csv, from what is stored so far. If the node's processor or unit changed
    between jobs, each scheme has those of the last."""
    analysed = read_measured(folder, run).context
    keys = {
        (entry.scheme, entry.variant, analysed.compilers[entry.compiler]): entry.key
        for entry in run.builds
    }
    machines = {
        job.scheme: machine
        for machine, jobs in analysed.jobs.items()
        for job in jobs
        if job.node == node and not job.pass_name
    }
    return {
        (key, row["operation"]): row["cost"]
        for row in each_row(analysed.tables["summary"])
        if row["machine"] == machines.get(row["scheme"])
        and (key := keys.get((row["scheme"], row["variant"], row["compiler"])))
    }


def cheapest_first(context: PassContext, costs: Costs) -> PassContext:
    """By the sum over the end-to-end operations. A build that lacks a cost comes last."""

    def total(candidate: Candidate) -> tuple[int, float]:
        names = (name for name in context.operations if name in END_TO_END)
        own = (costs.get((candidate.entry.key, name), math.nan) for name in names)
        known = [cost for cost in own if cost > 0]
        return -len(known), sum(known)

    return replace(context, candidates=sorted(context.candidates, key=total))
