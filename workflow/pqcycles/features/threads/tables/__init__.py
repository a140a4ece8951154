"""threads.csv and smt.csv, from the pass `threads`."""

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.features.threads.columns import table
from pqcycles.features.threads.stored import PASS
from pqcycles.features.threads.tables.loads import loaded_builds
from pqcycles.features.threads.tables.notices import thread_notices
from pqcycles.features.threads.tables.rows import build_rows


def thread_tables(context: AnalysisContext) -> AnalysisResult:
    if PASS not in context.run.passes:
        return AnalysisResult()
    builds = list(loaded_builds(context))
    both = [build_rows(build) for build in builds]
    threads = [row for rows, _ in both for row in rows]
    smt = [row for _, rows in both for row in rows]
    return AnalysisResult(
        {"threads": table("threads", threads), "smt": table("smt", smt)},
        list(thread_notices(builds, threads)),
    )


TABLES = [thread_tables]
