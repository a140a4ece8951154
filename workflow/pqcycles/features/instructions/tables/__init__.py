"""The tables of executed instructions, which explain each cost and speedup."""

import pandas as pd

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.features.instructions.columns import table
from pqcycles.features.instructions.stored import PASS
from pqcycles.features.instructions.tables.breakdown import breakdown_rows
from pqcycles.features.instructions.tables.builds import read_builds
from pqcycles.features.instructions.tables.notices import count_notices
from pqcycles.features.instructions.tables.totals import hot_rows, instruction_rows, split_rows

_HOT = 0.01  # the least share of an operation's instructions for which a function is listed


def instruction_tables(context: AnalysisContext) -> AnalysisResult:
    if PASS not in context.run.passes:
        return AnalysisResult()
    builds = read_builds(context)
    totals = pd.DataFrame(row for build in builds for row in instruction_rows(build))
    tables = {
        "instructions": table("instructions", totals),
        "speedup_split": table("speedup_split", split_rows(context.tables["speedups"], totals)),
        "breakdown": table("breakdown", (row for build in builds for row in breakdown_rows(build))),
        "hot_functions": table("hot_functions", hot_rows(builds, "functions", _HOT)),
        "hot_loops": table("hot_loops", hot_rows(builds, "loops", 0)),
    }
    return AnalysisResult(tables, count_notices(builds))


TABLES = [instruction_tables]
