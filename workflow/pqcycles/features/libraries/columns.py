"""The columns of the tables that compare libraries."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "implementations": "machine scheme variant compiler implementation source version "
        "code_path project_tool project_flags seed_only",
        "optional_checks": "machine scheme variant compiler check made",
        "libraries": "machine scheme operation compiler variant unit statistic cost ci_low ci_high "
        "rank relative quality upper_bound",
        "loaded_keys": "machine scheme operation compiler variant unit statistic from_bytes "
        "load with_loaded_key pays_from quality upper_bound",
    },
    ranked="libraries",
    keys="machine scheme operation compiler variant check",
    text="source version code_path project_tool project_flags seed_only check made",
    number="rank relative pays_from",
    cost="from_bytes load with_loaded_key",
)
table = COLUMNS.table
