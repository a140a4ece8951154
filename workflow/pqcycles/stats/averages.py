"""Means over layouts or processes, and their ratios, with Student's intervals."""

import math
from collections.abc import Sequence

import numpy as np

from pqcycles.stats.arrays import Bools, Ints
from pqcycles.stats.intervals import BETWEEN_RUNS, Estimate, t_quantile
from pqcycles.stats.replicates import Levels

LEAST_BLOCKS = 3  # fewer say too little about their own spread
_LEAST_IN_WHOLE_BLOCKS = 0.5  # the share of an arm's layouts, for the others to be left out


def in_whole_blocks(keys: Ints, block: int) -> Bools:
    return np.asarray(np.bincount(keys // block)[keys // block] == block)


class Averages:
    """The arms of one operation. `block` successive layouts are balanced, so the effect of placement
    cancels within a whole block, and the block is the replicate. Without enough whole blocks, each
    layout is one. `by_sampling` says that the inputs spread the values more than placement does."""

    def __init__(self, arms: Sequence[Levels], block: int, *, by_sampling: bool = False) -> None:
        self._block = block
        self._by_sampling = by_sampling
        self._arms = [self._balanced(arm) for arm in arms]

    def _balanced(self, arm: Levels) -> Levels:
        if self._block == 1:
            return arm
        whole = in_whole_blocks(arm.keys, self._block)
        if whole.mean() < _LEAST_IN_WHOLE_BLOCKS:
            return arm
        return arm._replace(keys=arm.keys[whole], values=arm.values[whole])

    def _in_blocks(self, arm: Levels) -> bool:
        enough = self._block > 1 and len(arm.keys) >= LEAST_BLOCKS * self._block
        return enough and bool(in_whole_blocks(arm.keys, self._block).all())

    def level(self, arm: int) -> Estimate:
        return self._estimate([self._arms[arm]])

    def ratio(self, numerator: int, denominator: int) -> Estimate:
        return self._estimate([self._arms[numerator], self._arms[denominator]])

    def _estimate(self, arms: list[Levels]) -> Estimate:
        value = float(arms[0].values.mean() / math.prod(arm.values.mean() for arm in arms[1:]))
        reach = self._reach_of_replicates(arms)
        reach = min(reach, _most_reach(arms))
        reach = max(reach, math.hypot(*(arm.least_error for arm in arms)))
        reach = math.hypot(reach, BETWEEN_RUNS, *(arm.model_error for arm in arms))
        return Estimate(value, value * math.exp(-reach), value * math.exp(reach))

    def _reach_of_replicates(self, arms: list[Levels]) -> float:
        of_layouts = _student_reach(arms, 1)
        if not all(map(self._in_blocks, arms)):
            return of_layouts
        of_blocks = _student_reach(arms, self._block)
        # Sampling error is the same either way, and the few blocks would only overstate it.
        return min(of_layouts, of_blocks) if self._by_sampling else of_blocks


def _most_reach(arms: list[Levels]) -> float:
    """Student's t on two or three values reaches further than the truth can lie from them."""
    furthest = (np.abs(np.log(arm.values / arm.values.mean())).max() for arm in arms)
    return math.hypot(*(own + arm.most_beyond for own, arm in zip(furthest, arms, strict=True)))


def _student_reach(arms: list[Levels], block: int) -> float:
    """Of the first arm's mean, or of its ratio to the second's, on a log scale. What the two have
    in common in a replicate cancels."""
    count = min(len(arm.keys) for arm in arms) // block
    if count < 2:
        return math.inf
    shares = [
        sign * (arm.values / arm.values.mean() - 1) / len(arm.values)
        for arm, sign in zip(arms, (1, -1), strict=False)
    ]
    replicate = np.unique(np.concatenate([arm.keys // block for arm in arms]), return_inverse=True)
    summed = np.bincount(replicate[1], weights=np.concatenate(shares))
    return t_quantile(count - 1) * math.sqrt(float(summed @ summed) * count / (count - 1))
