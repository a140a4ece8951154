"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "gap": "machine scheme operation compiler baseline through variant gap by_flags remaining "
        "share_of_saving ci_low ci_high share_of_logarithm verdict quality upper_bound statistic",
        "compilers": "machine scheme operation variant baseline_compiler compiler speedup ci_low "
        "ci_high p_value cliffs_delta verdict p_holm quality upper_bound statistic",
    },
    keys="machine scheme operation baseline_compiler compiler baseline through variant",
    name="baseline_compiler through",
    number="share_of_saving share_of_logarithm",
    ratio="gap by_flags remaining",
)
table = COLUMNS.table
