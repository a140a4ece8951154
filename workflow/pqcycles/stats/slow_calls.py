"""Tells the slow calls that a scheme makes from those that the machine causes."""

import math
from dataclasses import replace

import numpy as np

from pqcycles.stats.arrays import Floats, Ints
from pqcycles.stats.replicates import LEAST_QUIET_SAMPLES, Replicates, group_medians, process_of

_SLOW, _FAR_SLOWER = 1.05, 2  # as in harness/paired.c
_OF_EACH_SAMPLE = ("inputs", "losses", "checked", "again", "again_is_quiet", "layouts")
_CLEARLY_SLOW = 1.25  # beyond a coarse clock's step, or an unlucky address of the stack
_SLIGHTLY_SLOW, _DEVIATIONS = 1.02, 3  # for a whole process, if its arm is steady enough to tell
_QUARTILE = 0.6745  # of a normal distribution
_FENCE = 3  # interquartile ranges: Tukey's far-out values
_LEAST_FENCE = 0.01  # of the median
# What slow calls must add to the median for the cost to vary by design: those that were slow again
# on the same input, and all of them, of which the machine's interrupts are a part.
_MOST_CONFIRMED_EXCESS, _MOST_EXCESS = 0.03, 0.1
_DOUBTFUL_EXCESS = 0.25  # with even the slowest samples
_BURST_NS = 200e3  # what a chance run of interrupts may take besides
_STALLS, _STALLS_PER_SAMPLE = 2, 0.002  # the slowest samples, which a hypervisor may have stalled


def settled(arm: Replicates) -> Replicates:
    """For a cost that does not vary. A sample that was slow only the first time on its input gives way
    to the second. So does a whole process to a faster one with the same layout: the probes miss some
    slow periods, and a mean over layouts would not reject them."""
    costs = np.where(arm.again * _SLOW < arm.samples, arm.again, arm.samples)
    processes, first, index = np.unique(
        process_of(arm.inputs), return_index=True, return_inverse=True
    )
    medians = group_medians(index, costs)
    if arm.by_process is None or arm.layouts is None:
        return replace(arm, samples=costs, medians=medians)
    least = np.full(arm.layouts.max() + 1, np.inf)
    np.minimum.at(least, arm.layouts[first], medians)
    # The standard error of the difference between two processes' medians.
    error = _spread(costs / medians[index]) * math.sqrt(math.pi * len(processes) / len(costs))
    counts = medians <= _slow_above(error) * least[arm.layouts[first]]
    kept = counts[index]
    return replace(
        arm,
        medians=group_medians(arm.layouts[kept], costs[kept]),
        by_process=replace(arm.by_process, keys=processes[counts], medians=medians[counts]),
        samples=costs[kept],
        **{name: getattr(arm, name)[kept] for name in _OF_EACH_SAMPLE},
    )


def doubtful_layouts(arm: Replicates) -> Ints:
    """Those that are slow, whether for their placement or for a slow period."""
    relative = arm.medians / np.median(arm.medians)
    return np.asarray(arm.keys[relative > _slow_above(_spread(relative))])


def _spread(relative: Floats) -> float:
    """A standard deviation from the lower half, which slow periods do not reach."""
    q1, median = np.percentile(relative, [25, 50])
    return float((median - q1) / _QUARTILE)


def _slow_above(deviation: float) -> float:
    return min(_SLOW, max(_SLIGHTLY_SLOW, 1 + _DEVIATIONS * deviation))


def without_outliers(arm: Replicates) -> Floats:
    """Its samples. NaN marks a far-out one from a process that took no input again."""
    costs = arm.samples
    q1, middle, q3 = np.percentile(costs, [25, 50, 75])
    fence = max(_FENCE * (q3 - q1), _LEAST_FENCE * middle)
    return np.where(arm.checked | ((q1 - fence <= costs) & (costs <= q3 + fence)), costs, np.nan)


def usual_costs(arm: Replicates) -> Floats:
    """For each sample, the median of its layout, or else of its process."""
    return arm.medians[np.searchsorted(arm.keys, arm.sample_replicates)]


def has_slow_calls(arm: Replicates) -> bool:
    """A slow input is slow again. Slowness from the scheme's own coins or state is not, but it shows
    by taking more of the time than interrupts do."""
    if not arm.quiet:
        return False
    usual = usual_costs(arm)
    twice = np.minimum(arm.samples, arm.again) / usual
    # A long call's second take is not corrected for its neighbours.
    confirmed = arm.again_is_quiet & (
        twice > np.where(np.isnan(arm.losses), _CLEARLY_SLOW, _FAR_SLOWER)
    )
    stalls = _STALLS + int(_STALLS_PER_SAMPLE * len(usual))
    excess = np.sort(arm.samples / usual - 1)
    return bool(
        (twice[confirmed] - 1).sum() > _MOST_CONFIRMED_EXCESS * np.count_nonzero(arm.checked)
        or excess[:-stalls].sum() > _MOST_EXCESS * len(usual) + _BURST_NS / arm.sample_ns
    )


def share_slow_inputs(first: Replicates, second: Replicates) -> bool:
    """The control takes every input again, too. It shares the build's addresses for data, and any
    neighbour, so only what is slower than those could make it counts."""
    if not (first.quiet and second.quiet):
        return False
    _, left, right = np.intersect1d(first.inputs, second.inputs, return_indices=True)
    twice = np.minimum(_least_over_usual(first)[left], _least_over_usual(second)[right])
    return bool((twice[twice > _FAR_SLOWER] - 1).sum() > _MOST_CONFIRMED_EXCESS * len(twice))


def _least_over_usual(arm: Replicates) -> Floats:
    """Each input's best take, over its process's median; or over the arm's, if the process has too
    few samples to have one."""
    index = np.unique(process_of(arm.inputs), return_inverse=True)[1]
    has_median = np.bincount(index) >= LEAST_QUIET_SAMPLES
    usual = np.where(has_median, group_medians(index, arm.samples), np.median(arm.samples))
    return np.asarray(np.fmin(arm.samples, arm.again) / usual[index])


def may_have_slow_calls(arm: Replicates) -> bool:
    """Whether a few very slow samples leave the question open."""
    return bool((arm.samples / usual_costs(arm)).mean() > 1 + _DOUBTFUL_EXCESS)
