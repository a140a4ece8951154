"""Tells a cost that depends on its input from one that the machine spreads."""

from collections.abc import Sequence

import numpy as np

from pqcycles.stats.arrays import Floats
from pqcycles.stats.replicates import VARYING_SPREAD, Replicates, varies_by_design
from pqcycles.stats.slow_calls import has_slow_calls, share_slow_inputs

_LEAST_SHARED_INPUTS = 5
_MOST_UNREPEATED_SHARE = 0.6  # a spread that has nothing to do with the input gives 1.4 or more


def cost_varies(
    arms: Sequence[Replicates], twins: Sequence[Replicates], declared: bool | None
) -> bool:
    """`twins` are the control and the build that it copies, if the operation has both. Slow calls
    count even where a manifest declares that there are none."""
    if declared:
        return True
    is_paired = all(len(arm.inputs) for arm in arms)  # a published protocol has one input
    if is_paired and (
        any(map(has_slow_calls, arms)) or (len(twins) == 2 and share_slow_inputs(*twins))
    ):
        return True
    spread = all(varies_by_design(arm.samples, quiet=arm.quiet) for arm in arms)
    return declared is None and spread and (len(twins) != 2 or _repeated(*twins))


def _repeated(first: Replicates, second: Replicates) -> bool:
    """True also where there is too little to tell by."""
    if not (first.quiet and second.quiet):
        return True
    shared, left, right = np.intersect1d(first.inputs, second.inputs, return_indices=True)
    if len(shared) < _LEAST_SHARED_INPUTS:
        return True
    # From one input to the next, as the twins also share each round's layout in memory.
    one, other = np.diff(first.samples[left]), np.diff(second.samples[right])
    spread = min(_spread(one), _spread(other))
    wide = spread > VARYING_SPREAD * float(np.median(first.samples))
    return wide and _spread(one - other) < _MOST_UNREPEATED_SHARE * spread


def _spread(values: Floats) -> float:
    low, high = np.percentile(values, [10, 90])
    return float(high - low)
