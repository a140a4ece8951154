"""What each build is, and which optional checks the gate found it to make."""

import shlex
from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.advice import listed_arms
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.rows import Row
from pqcycles.features.libraries.columns import table
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__, listed_arms=listed_arms)
FALLBACK = "fallback"  # in a code path, as kems/libraries/library.h defines it


def described_tables(context: AnalysisContext) -> AnalysisResult:
    described: list[Row] = []
    checks: list[Row] = []
    for machine, jobs in context.jobs.items():
        passed = (gate for job in jobs for gate in job.builds if gate.status == "ok")
        gates = grouped(passed, lambda gate: gate.key)
        for entry in (entry for entry in context.run.builds if entry.key in gates):
            gate, build = gates[entry.key][-1], context.builds.get(entry.key)
            names = dict(entry) | context.names(machine, entry)
            described.append(
                names
                | {"source": entry.timed_source(gate.version), "version": gate.version}
                | {"code_path": gate.code_path}
                | {"project_tool": build.project_tool if build else ""}
                | {"project_flags": shlex.join(build.project_flags) if build else ""}
            )
            checks += [
                names | {"check": c, "made": made} for c, made in gate.optional_checks.items()
            ]
    implementations = table("implementations", described)
    tables = {
        "implementations": implementations,
        "optional_checks": table("optional_checks", checks),
    }
    return AnalysisResult(tables, list(_fallbacks(implementations)))


def _fallbacks(rows: pd.DataFrame) -> Iterator[Notice]:
    slowed = rows[rows["code_path"].astype(str).str.contains(FALLBACK)]
    for machine, own in slowed.groupby("machine", sort=False):
        yield Notice("warning", "code path", _WORDS.fallback, machine=machine, rows=own)
