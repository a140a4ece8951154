"""threads.csv and smt.csv, from the pass `threads`."""

from pqcycles.analysis.columns import table
from pqcycles.analysis.context import Basis, Derived
from pqcycles.features.threads.stored import PASS
from pqcycles.features.threads.tables.loads import loaded_builds
from pqcycles.features.threads.tables.notices import thread_notices
from pqcycles.features.threads.tables.rows import build_rows


def thread_tables(basis: Basis) -> Derived:
    if PASS not in basis.run.passes:
        return Derived()
    builds = list(loaded_builds(basis))
    both = [build_rows(build) for build in builds]
    threads = [row for rows, _ in both for row in rows]
    smt = [row for _, rows in both for row in rows]
    return Derived(
        {"threads": table("threads", threads), "smt": table("smt", smt)},
        list(thread_notices(builds, threads)),
    )
