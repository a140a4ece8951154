"""Tests, effect sizes and verdicts."""

import math
from typing import Literal

import numpy as np
import scipy

from pqcycles.stats.arrays import Floats
from pqcycles.stats.intervals import Estimate, t_quantile

Verdict = Literal["faster", "slower", "same", "unclear"]

SAME_WITHIN = 0.01
NEAR = 0.15  # a figure within this share of a published one is close to it
ALPHA = 0.05
_LEAST_FREEDOM = 4  # the interval of fewer replicates rests on more than their own spread


def mann_whitney(variant: Floats, baseline: Floats) -> float:
    """The one-sided p-value for the variant being faster."""
    return float(scipy.stats.mannwhitneyu(variant, baseline, alternative="less").pvalue)


def cliffs_delta(variant: Floats, baseline: Floats) -> float:
    """+1 if every sample of the variant is below every one of the baseline; -1 if above."""
    ordered, variant = np.sort(baseline), np.sort(variant)
    below = int(np.searchsorted(ordered, variant, side="left").sum())
    above = int((len(ordered) - np.searchsorted(ordered, variant, side="right")).sum())
    return (above - below) / (len(variant) * len(baseline))


def interval_p_value(speedup: Estimate, replicates: int) -> float:
    """Two-sided, by Student's t with the standard error that the speedup's own interval implies.
    A test of ranks could not find even a large speedup in a few processes."""
    if math.isnan(speedup.low):
        return 1.0
    freedom = max(_LEAST_FREEDOM, replicates - 1)
    nearer_end = speedup.low if speedup.value > 1 else speedup.high
    error = abs(math.log(nearer_end / speedup.value)) / t_quantile(freedom)
    return float(2 * scipy.special.stdtr(freedom, -abs(math.log(speedup.value)) / error))


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)


def verdict(speedup: Estimate, adjusted_p: float) -> Verdict:
    """Of two builds that were timed together. A difference must be significant and exceed 1%."""
    if speedup.low >= 1 - SAME_WITHIN and speedup.high <= 1 + SAME_WITHIN:
        return "same"
    is_large = speedup.value > 1 + SAME_WITHIN or speedup.value < 1 - SAME_WITHIN
    return _direction(speedup, adjusted_p) if is_large else "unclear"


def verdict_of_change(speedup: Estimate, adjusted_p: float) -> Verdict:
    """Of two versions of one source. A change under 1% counts too, if it may be larger."""
    return "same" if verdict(speedup, adjusted_p) == "same" else _direction(speedup, adjusted_p)


def verdict_of_ranges(baseline: Estimate, variant: Estimate) -> Verdict:
    """Of two costs that no test compares. Their plausible ranges must be more than 1% apart."""
    if variant.high * (1 + SAME_WITHIN) < baseline.low:
        return "faster"
    return "slower" if baseline.high * (1 + SAME_WITHIN) < variant.low else "unclear"


def _direction(speedup: Estimate, adjusted_p: float) -> Verdict:
    if not adjusted_p < ALPHA:
        return "unclear"
    return "faster" if speedup.low > 1 else "slower" if speedup.high < 1 else "unclear"
