"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "comparison": "baseline other operation schemes geometric_mean_ratio t_raw p_raw t_log p_log "
        "ci_low ci_high kind variant statistic unit lower_in_other quality left_out",
        "ratios": "baseline other kind scheme operation variant statistic unit baseline_cost "
        "other_cost ratio ci_low ci_high verdict quality check baseline_upper_bound other_upper_bound "
        "upper_bound unlike_checks",
        "instruction_changes": "scheme operation variant compiler function base new change",
    },
    keys="scheme operation compiler baseline other variant function",
    text="other function check unlike_checks",
    number="schemes geometric_mean_ratio t_raw p_raw t_log p_log lower_in_other left_out "
    "base new change",
    cost="baseline_cost other_cost",
    ratio="ratio",
    flags={"baseline_cost": "baseline_upper_bound", "other_cost": "other_upper_bound"},
)
table = COLUMNS.table
