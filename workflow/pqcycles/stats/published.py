"""The statistics of the published protocols, as their authors describe them."""

from collections.abc import Sequence

import numpy as np
import scipy

from pqcycles.model.runfolder.records import Method
from pqcycles.stats.arrays import Floats
from pqcycles.stats.estimates import TOO_FEW
from pqcycles.stats.intervals import DRAWS, ENDS, Estimate
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import Replicates, commonest_cause, from_groups

_SEED = 0


def published_replicates(rows: dict[str, Floats], method: Method) -> Replicates:
    """The replicate is a spin, a mean of many calls, or a single call. Nothing is left out."""
    process, cause = rows["process"].astype(np.int64), rows["cause"].astype(np.int64)
    _, starts, index = np.unique(process, return_index=True, return_inverse=True)
    place = np.arange(len(process)) - starts[index]
    group = index * len(process) + place // method.counts.get("repetitions", 1)
    quiet = bool((cause == Cause.QUIET).all())
    return from_groups(group, rows["cost"], rows["ns"], len(process), quiet, commonest_cause(cause))


def resampled_medians(values: Floats, generator: np.random.Generator, draws: int = DRAWS) -> Floats:
    """Medians of `draws` bootstrap samples, without making the samples: the middle ones of n
    uniform draws follow Beta distributions."""
    ordered, n = np.sort(values), len(values)
    rank = (n + 1) // 2
    lower = generator.beta(rank, n - rank + 1, draws)
    upper = lower if n % 2 else lower + (1 - lower) * generator.beta(1, n - rank, draws)
    picked = [
        ordered[np.minimum((middle * n).astype(np.int64), n - 1)] for middle in (lower, upper)
    ]
    return np.asarray((picked[0] + picked[1]) / 2)


class PublishedEstimates:
    """Plain percentile intervals, with each arm resampled on its own."""

    def __init__(self, arms: Sequence[Replicates]) -> None:
        generator = np.random.default_rng(_SEED)
        self._arms = arms
        self._draws = [resampled_medians(arm.medians, generator) for arm in arms]

    def is_upper_bound(self, arm: int) -> bool:
        return False

    def median(self, arm: int) -> Estimate:
        values = self._arms[arm].medians
        return _percentile(float(np.median(values)), self._draws[arm], len(values))

    def mean(self, arm: int) -> Estimate:
        """Its replicates are not independent enough for an interval."""
        return Estimate(float(self._arms[arm].means.mean()))

    def ratio(self, numerator: int, denominator: int) -> Estimate:
        above, below = self._arms[numerator].medians, self._arms[denominator].medians
        if np.median(below) <= 0 or self._draws[denominator].min() <= 0:  # quicker than one tick
            return Estimate(np.nan)
        value = float(np.median(above) / np.median(below))
        return _percentile(
            value, self._draws[numerator] / self._draws[denominator], min(len(above), len(below))
        )

    def p_value(self, numerator: int, denominator: int, _: Estimate) -> float:
        above, below = self._arms[numerator].medians, self._arms[denominator].medians
        return float(scipy.stats.mannwhitneyu(below, above).pvalue)

    def noise_cause(self, arm: int) -> str:
        if not self._arms[arm].quiet:
            return self._arms[arm].cause.label
        return TOO_FEW if np.isnan(self.median(arm).low) else ""


def _percentile(value: float, draws: Floats, replicates: int) -> Estimate:
    return Estimate(value, *np.percentile(draws, ENDS)) if replicates > 1 else Estimate(value)
