"""95% intervals of medians and of their ratios, by resampling processes within each job."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from pqcycles.stats.arrays import Floats, Ints
from pqcycles.stats.replicates import Replicates

DRAWS = 5000
# What whole runs differ by, although no process of one run shows it: the placement of a job in
# memory, the host's other guests, the temperature. benchmarks/ checks that it is enough.
BETWEEN_RUNS = 0.0025
Z = 1.959964
_SEED = 0
_CELLS_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2 / self.value


def t_quantile(freedom: float) -> float:
    return float(special.stdtrit(freedom, 0.975))


def _medians(table: Floats) -> Floats:
    """Along the last axis, leaving out NaN; far quicker than numpy's nanmedian."""
    ordered = np.sort(table, axis=-1)
    counts = np.count_nonzero(~np.isnan(table), axis=-1)[..., None]
    middle = [
        np.take_along_axis(ordered, at, axis=-1)
        for at in (np.maximum(counts - 1, 0) // 2, counts // 2)
    ]
    return np.asarray((middle[0] + middle[1])[..., 0] / 2)


class PairedBootstrap:
    """The arms of one operation. Each draw takes the same processes for all of them."""

    def __init__(self, arms: Sequence[Replicates], draws: int = DRAWS) -> None:
        self._arms = arms
        processes, first = np.unique(np.concatenate([arm.keys for arm in arms]), return_index=True)
        jobs: Ints = np.concatenate([arm.jobs for arm in arms])[first]
        self.table = np.full((len(arms), len(processes)), np.nan)
        for row, arm in zip(self.table, arms, strict=True):
            row[np.searchsorted(processes, arm.keys)] = arm.medians
        self._strata = [np.flatnonzero(jobs == job) for job in np.unique(jobs)]
        generator = np.random.default_rng(_SEED)
        at_once = max(1, _CELLS_AT_ONCE // self.table.size)
        pooled, by_job = [], []
        for done in range(0, draws, at_once):
            count = min(at_once, draws - done)
            picks = [self.table[:, generator.choice(s, (count, len(s)))] for s in self._strata]
            pooled.append(_medians(np.concatenate(picks, axis=-1)))
            if len(picks) > 1 and done < 1000:
                by_job.append(np.stack([_medians(pick[:, :1000]) for pick in picks]))
        self._draws = np.concatenate(pooled, axis=-1)
        self._job_draws = np.concatenate(by_job, axis=-1) if by_job else None

    def median(self, arm: int) -> Estimate:
        return self._estimate([arm], np.array([1.0]))

    def ratio(self, numerator: int, denominator: int) -> Estimate:
        return self._estimate([numerator, denominator], np.array([1.0, -1.0]))

    def _estimate(self, arms: list[int], signs: Floats) -> Estimate:
        medians = _medians(self.table[arms])
        value = float(medians[0] / medians[1:].prod())
        present = ~np.isnan(self.table[arms])
        counts = np.array([present[:, stratum].sum(axis=1).min() for stratum in self._strata])
        processes = int(present.sum(axis=1).min())
        own = [self._arms[arm] for arm in arms]
        least = math.hypot(*(arm.single_error / len(arm.medians) ** 2 for arm in own))
        if processes < 2 and math.isnan(least):
            return Estimate(value)
        reach = np.full(2, np.inf)
        if processes >= 2:
            reach = self._resampled_reach(arms, signs, value, processes, counts)
        if not math.isnan(least):
            reach = np.clip(reach, least, _most_reach(own, signs))
        reach = np.hypot(reach, math.hypot(BETWEEN_RUNS, *(arm.model_error for arm in own)))
        return Estimate(value, value * math.exp(-reach[0]), value * math.exp(reach[1]))

    def _resampled_reach(
        self, arms: list[int], signs: Floats, value: float, processes: int, counts: Ints
    ) -> Floats:
        """How far the interval reaches down and up, on a log scale."""
        freedom = max(1, processes - int(np.count_nonzero(counts > 1) or 1))
        draws = signs @ np.log(self._draws[arms])
        reach = np.abs(np.nanpercentile(draws, [2.5, 97.5]) - math.log(value))
        # A bootstrap cannot reach past the extremes of few medians, nor see much spread
        # within jobs that have only one or two.
        if processes < 8 or processes < 3 * np.count_nonzero(counts):
            reach = np.maximum(reach, Z * self._plain_error(arms, processes))
        reach *= t_quantile(freedom) / Z * math.sqrt(processes / (processes - 1))
        return np.asarray(np.hypot(reach, self._disagreement(arms, signs, counts)))

    def _plain_error(self, arms: list[int], processes: int) -> float:
        """Of a median of independent, normal replicates."""
        return math.sqrt(
            math.pi / 2 * np.nanvar(np.log(self.table[arms]), axis=1).sum() / processes
        )

    def _disagreement(self, arms: list[int], signs: Floats, counts: Ints) -> float:
        """How much further the interval must reach, where jobs differ by more than their own
        errors allow (Cochran's Q at 5%)."""
        jobs = np.flatnonzero(counts >= 2)
        if self._job_draws is None or len(jobs) < 2:
            return 0
        values = np.array(
            [signs @ np.log(_medians(self.table[arms][:, self._strata[job]])) for job in jobs]
        )
        variances = np.array(
            [np.nanvar(signs @ np.log(self._job_draws[job][arms])) for job in jobs]
        )
        variances += (BETWEEN_RUNS / Z) ** 2
        spread = ((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum()
        if special.chdtrc(len(jobs) - 1, spread) > 0.05:
            return 0
        between = math.sqrt(max(0, values.var(ddof=1) - variances.mean()))
        return min(t_quantile(len(jobs) - 1) / math.sqrt(len(jobs)), Z) * between


def _most_reach(arms: Sequence[Replicates], signs: Floats) -> Floats:
    """Student's t on two or three replicates reaches further than the truth can lie from them."""
    reaches = []
    for arm, sign in zip(arms, signs, strict=True):
        extremes = np.log(np.array([arm.medians.min(), arm.medians.max()]) / np.median(arm.medians))
        reaches.append((np.abs(extremes) + arm.single_error / len(arm.medians))[:: int(sign)])
    return np.asarray(np.linalg.norm(reaches, axis=0))


def mean_estimate(means: Floats) -> Estimate:
    """Student's interval over the processes' own means."""
    mean = float(means.mean())
    if len(means) < 2:
        return Estimate(mean)
    error = t_quantile(len(means) - 1) * float(means.std(ddof=1)) / math.sqrt(len(means))
    reach = math.hypot(error, BETWEEN_RUNS * mean)
    return Estimate(mean, max(0, mean - reach), mean + reach)
