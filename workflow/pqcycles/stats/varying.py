"""Tells a cost that depends on its input from one that the machine spreads."""

from collections.abc import Sequence

import numpy as np

from pqcycles.stats.arrays import Bools, Floats, Ints
from pqcycles.stats.replicates import VARYING_SPREAD, Replicates, varies_by_design

_LEAST_SHARED_INPUTS = 5
_LEAST_SLOW_INPUTS = 3
_MOST_UNREPEATED_SHARE = 0.6  # a spread that has nothing to do with the input gives 1.4 or more


def varies_with_input(arms: Sequence[Replicates], twins: Sequence[Replicates]) -> bool:
    """`twins` are the control and the build that it copies, if the operation has both."""
    everywhere = all(varies_by_design(arm.samples, quiet=arm.quiet) for arm in arms)
    if len(twins) != 2:
        return everywhere
    return (everywhere and _repeated(*twins)) or _share_slow_inputs(*twins)


def _share_slow_inputs(first: Replicates, second: Replicates) -> bool:
    """Whether a few inputs take a slow path, too few to show between the percentiles. Interrupts
    would not strike the same inputs in both twins."""
    if first.inputs is None or second.inputs is None or not (first.quiet and second.quiet):
        return False
    _, left, right = np.intersect1d(first.inputs, second.inputs, return_indices=True)
    one, other = (_slow_and_isolated(a, at) for a, at in ((first, left), (second, right)))
    both = int((one & other).sum())
    return both >= _LEAST_SLOW_INPUTS and both > (one | other).sum() / 2


def _slow_and_isolated(arm: Replicates, chosen: Ints) -> Bools:
    """A run of slow inputs is rather a round's layout in memory, which the twins also share."""
    slow = np.pad(arm.samples[chosen] > (1 + VARYING_SPREAD) * np.median(arm.samples), 1)
    return np.asarray(slow[1:-1] & ~slow[:-2] & ~slow[2:])


def _repeated(first: Replicates, second: Replicates) -> bool:
    """True also where there is too little to tell by."""
    if first.inputs is None or second.inputs is None or not (first.quiet and second.quiet):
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
