"""What executed instructions say of each cost and speedup."""

from pqcycles.analysis.columns import table
from pqcycles.analysis.context import Basis, Derived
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


def instruction_tables(basis: Basis) -> Derived:
    if PASS not in basis.run.passes:
        return Derived()
    builds = read_builds(basis)
    totals = [row for build in builds for row in instruction_rows(build)]
    rows = {
        "instructions": totals,
        "speedup_split": list(split_rows(basis.tables["speedups"], totals)),
        "breakdown": [row for build in builds for row in breakdown_rows(build)],
        "hot_functions": [row for build in builds for row in function_rows(build)],
        "hot_loops": [row for build in builds for row in loop_rows(build)],
    }
    return Derived({name: table(name, own) for name, own in rows.items()}, count_notices(builds))
