"""Ratios of two estimates, and the three columns that hold an estimate in a row."""

import math

from pqcycles.analysis.rows import Row
from pqcycles.stats.intervals import Estimate


def estimate_in(row: Row, name: str, prefix: str = "") -> Estimate:
    return Estimate(row[name], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"])


def as_columns(estimate: Estimate, name: str, prefix: str = "") -> Row:
    return dict(zip((name, f"{prefix}ci_low", f"{prefix}ci_high"), estimate, strict=True))


def independent_ratio(above: Estimate, below: Estimate) -> Estimate:
    """The ratio of two independent estimates, whose relative errors add in quadrature."""
    value = above.value / below.value if below.value > 0 else math.nan
    if not all(number > 0 for number in (*above, *below)):
        return Estimate(value)
    down = math.hypot(math.log(above.value / above.low), math.log(below.high / below.value))
    up = math.hypot(math.log(above.high / above.value), math.log(below.value / below.low))
    return Estimate(value, value * math.exp(-down), value * math.exp(up))


def worst_case_ratio(above: Estimate, below: Estimate) -> Estimate:
    """Divides the far ends of the two intervals, which is valid for any correlation."""
    if not below.low > 0:
        return Estimate(above.value / below.value)
    return Estimate(above.value / below.value, above.low / below.high, above.high / below.low)
