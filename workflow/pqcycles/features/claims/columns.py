"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "claims": "claim statement verdict reason published quantity low high cases holds fails "
        "unclear lowest highest ci_low ci_high judged near same_direction furthest statistic",
        "claim_cases": "claim machine scheme operation variant compiler experiment threads value "
        "ci_low ci_high quality verdict reason upper_bound outside_by statistic",
    },
    keys="claim machine scheme operation compiler variant experiment threads",
    text="statement published quantity experiment",
    number="claim low high cases holds fails unclear lowest highest judged near same_direction "
    "furthest threads outside_by",
    ratio="value",
)
table = COLUMNS.table
