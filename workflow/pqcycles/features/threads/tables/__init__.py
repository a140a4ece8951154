"""threads.csv and smt.csv, from the pass `threads`."""

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.features.threads.columns import table
from pqcycles.features.threads.stored import PASS
from pqcycles.features.threads.tables.loads import loaded_builds
from pqcycles.features.threads.tables.notices import thread_notices
from pqcycles.features.threads.tables.rows import smt_rows, thread_rows


def thread_tables(context: AnalysisContext) -> AnalysisResult:
    if PASS not in context.run.passes:
        return AnalysisResult()
    builds = list(loaded_builds(context))
    threads = table("threads", (row for build in builds for row in thread_rows(build)))
    smt = table("smt", (row for build in builds for row in smt_rows(build)))
    return AnalysisResult({"threads": threads, "smt": smt}, list(thread_notices(builds, threads)))


TABLES = [thread_tables]
