"""Finds a valley between two modes in the quiet samples of one arm."""

from typing import NamedTuple

import numpy as np

from pqcycles.stats.arrays import Floats
from pqcycles.stats.replicates import Replicates

LEAST_SAMPLES = 150
_LEAST_SHARE = 0.1  # of the samples, on each side of the valley
_LEAST_DISTANCE = 0.05
_LEAST_DEPTH = 6  # the density at each mode over that in the valley
_WINDOW_SHARE = 0.05
_LEAST_WINDOW = 14
_LEAST_CLOCK_STEPS = 4  # between the modes, since each step of a clock is a mode of its own
_MOST_POINTS = 2000
_LEAST_SAMPLES_PER_PROCESS = 5  # to tell whether it keeps to one mode
_AT_A_MODE = 0.2  # the furthest that such a process's mean lies towards the other mode
_MOST_MIXED_SHARE = 0.1  # of the processes


class Modes(NamedTuple):
    lower: float
    upper: float
    upper_share: float
    by_process: bool  # a process keeps to one of them, so the inputs are not the cause


def two_modes(arm: Replicates) -> Modes | None:
    if not arm.quiet or len(arm.samples) < LEAST_SAMPLES or arm.samples.min() <= 0:
        return None
    costs = np.sort(arm.samples)[:: 1 + len(arm.samples) // _MOST_POINTS]
    # The range that a fixed number of neighbours spans is inverse to the density there.
    half = max(_LEAST_WINDOW, int(_WINDOW_SHARE * len(costs))) // 2
    spans = np.log(costs[2 * half :] / costs[: -2 * half])  # around costs[half:-half]
    edge = max(half + 1, int(_LEAST_SHARE * len(costs)) - half)
    valley = edge + int(np.argmax(spans[edge:-edge]))
    left, right = int(np.argmin(spans[:valley])), valley + int(np.argmin(spans[valley:]))
    lower, upper = float(costs[left + half]), float(costs[right + half])
    if (
        spans[valley] < _LEAST_DEPTH * max(spans[left], spans[right])
        or upper < lower * (1 + _LEAST_DISTANCE)
        or not _resolved(costs, upper - lower)
    ):
        return None
    divide = (costs[valley] + costs[valley + 2 * half]) / 2
    share = float((arm.samples > divide).mean())
    return Modes(lower, upper, share, _by_process(arm, lower, upper))


def _resolved(costs: Floats, distance: float) -> bool:
    steps = np.diff(np.unique(costs))
    return bool(distance >= _LEAST_CLOCK_STEPS * steps.min())


def _by_process(arm: Replicates, lower: float, upper: float) -> bool:
    if len(arm.samples) < _LEAST_SAMPLES_PER_PROCESS * len(arm.means):
        return False
    position = (arm.means - lower) / (upper - lower)
    at_lower, at_upper = position < _AT_A_MODE, position > 1 - _AT_A_MODE
    mixed = ~(at_lower | at_upper)
    return bool(mixed.mean() < _MOST_MIXED_SHARE and at_lower.any() and at_upper.any())
