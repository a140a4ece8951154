"""What executed instructions say of each cost and speedup."""

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.features.instructions.columns import table
from pqcycles.features.instructions.stored import PASS
from pqcycles.features.instructions.tables.breakdown import breakdown_rows
from pqcycles.features.instructions.tables.builds import read_builds
from pqcycles.features.instructions.tables.notices import count_notices
from pqcycles.features.instructions.tables.totals import (
    function_rows,
    instruction_rows,
    loop_rows,
    split_rows,
)


def instruction_tables(context: AnalysisContext) -> AnalysisResult:
    if PASS not in context.run.passes:
        return AnalysisResult()
    builds = read_builds(context)
    totals = [row for build in builds for row in instruction_rows(build)]
    rows = {
        "instructions": totals,
        "speedup_split": list(split_rows(context.tables["speedups"], totals)),
        "breakdown": [row for build in builds for row in breakdown_rows(build)],
        "hot_functions": [row for build in builds for row in function_rows(build)],
        "hot_loops": [row for build in builds for row in loop_rows(build)],
    }
    return AnalysisResult(
        {name: table(name, own) for name, own in rows.items()}, count_notices(builds)
    )


TABLES = [instruction_tables]
