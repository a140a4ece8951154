"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns
from pqcycles.model.manifest import OPERATIONS

_OPERATIONS = dict.fromkeys(name for names in OPERATIONS.values() for name in names)
_OF_EACH = ("", "_speedup", "_mean", "_best", "_quality", "_upper_bound", "_statistic", "_median")


def _each(*suffixes: str) -> str:
    return " ".join(name + suffix for suffix in suffixes for name in _OPERATIONS)


COLUMNS = Columns.of(
    {
        "cycles": "machine scheme variant compiler baseline_variant unit statistic "
        + _each(*_OF_EACH)
    },
    name="baseline_variant",
    text=_each("_best", "_quality", "_statistic"),
    cost=_each("", "_mean", "_median"),
    number=_each("_speedup"),
    flags={name + suffix: f"{name}_upper_bound" for name in _OPERATIONS for suffix in _OF_EACH},
)
table = COLUMNS.table
