"""What counters.csv and energy.csv share: one row per timed arm, with the reason if it is empty."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.frames import left_join
from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.columns import table
from pqcycles.features.hardware.stored import RAW_FILES, unavailable_reasons
from pqcycles.model.runfolder.samples import read_samples
from pqcycles.model.variant import CONTROL
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Notice

ARM = ["operation", "variant", "compiler"]
_PLACE = ["machine", "scheme", *ARM]
Cells = dict[Any, Row]  # of one job, by ARM. `reasons` says why an event or domain is empty.
Reduce = Callable[[pd.DataFrame], Cells]
Notices = Callable[[AnalysisContext, pd.DataFrame], Iterator[Notice]]


def pass_tables(
    name: str, reduce: Reduce, notices: Notices, context: AnalysisContext
) -> AnalysisResult:
    """Only the arms that were timed, so never a build that failed the gate."""
    if name not in context.run.passes:
        return AnalysisResult()
    found = table(name, _rows(context, name, reduce)).drop_duplicates(_PLACE)
    summary = context.tables["summary"]
    rows = left_join(summary.loc[summary["variant"] != CONTROL, _PLACE], found, _PLACE)
    rows = table(name, rows.assign(reason=rows["reason"].fillna("this pass has yet to run")))
    return AnalysisResult({name: rows}, list(notices(context, rows)))


def _rows(context: AnalysisContext, name: str, reduce: Reduce) -> Iterator[Row]:
    for machine, job in context.jobs_of(name):
        reduced = reduce(read_samples(context.folder, job, RAW_FILES[name])) if job.files else {}
        refused = {what: why.reason for what, why in unavailable_reasons(job).items()}
        for gate in job.builds:
            compiler = context.compilers.get(gate.compiler, gate.compiler)
            for operation in job.operations:
                cells = reduced.get((operation, gate.variant, gate.compiler), {})
                reason = _reason(cells.get("reasons", {}) | refused)
                if gate.status != "ok":
                    cells, reason = {}, f"the build failed in this pass: {gate.reason}"
                elif not cells and job.ended_by == "budget":
                    reason = "the budget was spent before its turn"
                place = (machine, job.scheme, operation, gate.variant, compiler)
                yield dict(zip(_PLACE, place, strict=True)) | cells | {"reason": reason}


def _reason(reasons: Mapping[str, str]) -> str:
    alike = grouped(reasons, lambda name: reasons[name])
    return "; ".join(f"{', '.join(names)}: {reason}" for reason, names in alike.items())
