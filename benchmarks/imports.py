"""How the time to import a plain table grows with its rows."""

import random
import time
from collections.abc import Iterator

from benchmarks.findings import Effort, Finding
from benchmarks.rig import COMMAND, Rig
from pqcycles.model.manifest import OPERATIONS
from pqcycles.util.programs import require

_VARIANTS = 4


def _seconds(rig: Rig, rows: int) -> float:
    draws, operations = random.Random(rows), OPERATIONS["kem"]
    lines = (
        f"S{row // (3 * _VARIANTS)},{operations[row % 3]},v{row // 3 % _VARIANTS},"
        f"{draws.randrange(10**4, 10**6)}\n"
        for row in range(rows)
    )
    rig.write(f"{rows}.csv", "scheme,operation,variant,median\n" + "".join(lines))
    started = time.monotonic()
    require("import", [*COMMAND, "import", f"{rows}.csv", "--out", f"import-{rows}"], cwd=rig.home)
    return time.monotonic() - started


def large_import(rig: Rig, _: Effort) -> Iterator[Finding]:
    small, large = _seconds(rig, 2000), _seconds(rig, 10_000)
    yield Finding(
        "`import` of a table of 10,000 rows, with its report",
        f"{large:.1f} s, which is {large / small:.1f} times that of 2,000 rows",
        "20 s, and 5 times",
        large <= 20 and large <= 5 * small,
    )
