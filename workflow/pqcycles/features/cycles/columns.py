"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns
from pqcycles.model.manifest import OPERATIONS

_OPERATIONS = dict.fromkeys(name for names in OPERATIONS.values() for name in names)
_OF_EACH = ("", "_speedup", "_mean", "_best", "_quality", "_upper_bound", "_statistic", "_median")

COLUMNS = Columns(
    {
        "cycles": "machine scheme variant compiler baseline_variant unit statistic "
        + " ".join(name + suffix for suffix in _OF_EACH for name in _OPERATIONS)
    }
)
table = COLUMNS.table
