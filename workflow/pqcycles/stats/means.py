"""The mean cost under the paired protocol."""

import math

import numpy as np

from pqcycles.stats.estimates import ENOUGH_PROCESSES
from pqcycles.stats.intervals import Estimate, mean_estimate
from pqcycles.stats.replicates import Replicates

_FENCE = 3  # interquartile ranges: Tukey's far-out values
_LEAST_FENCE = 0.01  # of the median


def paired_mean(arm: Replicates, median: Estimate, *, varies: bool) -> Estimate:
    """Where the cost does not vary by design, a far-out sample met an interrupt. A median sheds
    those, but they would put a mean a few per cent too high."""
    costs, kept = arm.samples, np.ones(len(arm.samples), dtype=bool)
    if not varies:
        q1, middle, q3 = np.percentile(costs, [25, 50, 75])
        fence = max(_FENCE * (q3 - q1), _LEAST_FENCE * middle)
        kept = (q1 - fence <= costs) & (costs <= q3 + fence)
    index = np.unique(arm.sample_replicates[kept], return_inverse=True)[1]
    means = np.bincount(index, weights=costs[kept]) / np.bincount(index)
    value, low, high = mean_estimate(means)
    if len(means) < ENOUGH_PROCESSES:  # Student's t would say little, so the median's stands in
        return Estimate(
            value, value * median.low / median.value, value * median.high / median.value
        )
    return Estimate(value, low / math.exp(arm.model_error), high * math.exp(arm.model_error))
