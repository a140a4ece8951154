"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

_EVENTS = (
    "cycles instructions l1d_misses l1i_misses llc_misses branches branch_misses task_clock_ns "
    "page_faults instructions_per_cycle"
)

COLUMNS = Columns.of(
    {
        "counters": "machine scheme operation variant compiler "
        + "".join(f"{name} {name}_ci_low {name}_ci_high " for name in _EVENTS.split())
        + "replicates multiplexed_windows reason",
        "energy": "machine scheme operation variant compiler package_uj package_ci_low package_ci_high "
        "dram_uj dram_ci_low dram_ci_high package_idle_watts dram_idle_watts replicates window_seconds "
        "quality reason",
    },
    number=f"{_EVENTS} multiplexed_windows package_uj dram_uj package_idle_watts dram_idle_watts "
    "window_seconds",
)
table = COLUMNS.table
