"""Finds a cost that moved to another level while it was measured."""

from typing import NamedTuple

import numpy as np

from pqcycles.stats.arrays import Floats

_LEAST_STEP = 0.05
_LEAST_ON_A_SIDE = 3
_MOST_UNEXPLAINED = 1 / 3  # of the replicates' deviation, once each side has its own level
_MOST_SPLITS = 200


class Step(NamedTuple):
    before: float
    after: float


def find_step(medians: Floats) -> Step | None:
    """`medians` are an arm's replicates, in the order in which they were taken."""
    logs = np.log(medians)
    if len(logs) < 2 * _LEAST_ON_A_SIDE or np.ptp(logs) < _LEAST_STEP:
        return None
    last, stride = len(logs) - _LEAST_ON_A_SIDE, 1 + len(logs) // _MOST_SPLITS
    unexplained, split = min(
        (_deviation(logs[:at]) + _deviation(logs[at:]), at)
        for at in range(_LEAST_ON_A_SIDE, last + 1, stride)
    )
    step = Step(float(np.median(medians[:split])), float(np.median(medians[split:])))
    is_large = abs(np.log(step.after / step.before)) >= _LEAST_STEP
    return step if is_large and unexplained < _MOST_UNEXPLAINED * _deviation(logs) else None


def _deviation(values: Floats) -> float:
    return float(np.abs(values - np.median(values)).sum())
