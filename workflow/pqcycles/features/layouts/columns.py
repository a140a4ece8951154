"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "layouts": "machine scheme operation compiler baseline variant speedup ci_low ci_high "
        "layouts baseline_spread variant_spread placement placement_share quality"
    },
    number="layouts baseline_spread variant_spread placement placement_share",
)
