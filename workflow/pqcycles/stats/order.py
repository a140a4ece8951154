"""The interval of a median that assumes nothing of the distribution."""

import math
from collections.abc import Iterable
from itertools import accumulate


def median_interval(values: Iterable[float]) -> tuple[float, float]:
    """Two of the values, which hold it with 95% confidence or more. Five give none."""
    ordered = sorted(values)
    tails = accumulate(math.comb(len(ordered), below) for below in range(len(ordered)))
    rank = sum(40 * tail <= 2 ** len(ordered) for tail in tails)
    return (ordered[rank - 1], ordered[-rank]) if rank else (math.nan, math.nan)
