"""95% intervals of medians and of their ratios, by resampling processes within each job."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from pqcycles.stats.arrays import Floats, Ints
from pqcycles.stats.replicates import Replicates

DRAWS = 5000
# What whole runs differ by, although no process of one run shows it: the placement of a job in
# memory, the host's other guests, the temperature. benchmarks/ checks that it is enough.
BETWEEN_RUNS = 0.0025
# 95% confidence: the normal quantile, and the percentiles at which an interval ends.
Z, ENDS = 1.959964, (2.5, 97.5)
MEDIAN_VARIANCE = math.pi / 2  # over that of a mean, for normal values
_FEW_PROCESSES, _FEW_IN_EACH_JOB = 8, 3  # with fewer, a bootstrap understates the spread
_DRAWS_OF_A_JOB = 1000  # enough for its variance
_JOBS_DIFFER_AT = 0.05  # the p-value of Cochran's Q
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
    return float(scipy.special.stdtrit(freedom, 0.975))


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
        self._table = np.full((len(arms), len(processes)), np.nan)
        for row, arm in zip(self._table, arms, strict=True):
            row[np.searchsorted(processes, arm.keys)] = arm.medians
        self._strata = [np.flatnonzero(jobs == job) for job in np.unique(jobs)]
        generator = np.random.default_rng(_SEED)
        at_once = max(1, _CELLS_AT_ONCE // self._table.size)
        pooled, by_job = [], []
        for done in range(0, draws, at_once):
            count = min(at_once, draws - done)
            picks = [self._table[:, generator.choice(s, (count, len(s)))] for s in self._strata]
            pooled.append(_medians(np.concatenate(picks, axis=-1)))
            if len(picks) > 1 and done < _DRAWS_OF_A_JOB:
                by_job.append(np.stack([_medians(pick[:, :_DRAWS_OF_A_JOB]) for pick in picks]))
        self._draws = np.concatenate(pooled, axis=-1)
        self._job_draws = np.concatenate(by_job, axis=-1) if by_job else None

    def median(self, arm: int) -> Estimate:
        return self._estimate([arm], np.array([1.0]))

    def ratio(self, numerator: int, denominator: int) -> Estimate:
        return self._estimate([numerator, denominator], np.array([1.0, -1.0]))

    def _estimate(self, arms: list[int], signs: Floats) -> Estimate:
        """`reach` is how far the interval reaches down and up, on a log scale."""
        table, own = self._table[arms], [self._arms[arm] for arm in arms]
        medians, present = _medians(table), ~np.isnan(table)
        value = float(medians[0] / medians[1:].prod())
        by_job = np.array([present[:, stratum].sum(axis=1).min() for stratum in self._strata])
        processes = int(present.sum(axis=1).min())

        reach = np.full(2, np.inf)
        if processes >= 2:
            reach = self._bootstrap_reach(arms, signs, value)
            reach = np.maximum(reach, _normal_reach_if_few(table, processes, by_job))
            reach *= _small_sample_factor(processes, by_job)
            reach = np.hypot(reach, self._disagreement_of_jobs(arms, signs, by_job))
        if not math.isnan(least := _least_reach(own)):
            reach = np.clip(reach, least, _most_reach(own, signs))
        elif processes < 2:
            return Estimate(value)
        reach = np.hypot(reach, math.hypot(BETWEEN_RUNS, *(arm.model_error for arm in own)))
        return Estimate(value, value * math.exp(-reach[0]), value * math.exp(reach[1]))

    def _bootstrap_reach(self, arms: list[int], signs: Floats, value: float) -> Floats:
        draws = signs @ np.log(self._draws[arms])
        return np.asarray(np.abs(np.nanpercentile(draws, ENDS) - math.log(value)))

    def _disagreement_of_jobs(self, arms: list[int], signs: Floats, by_job: Ints) -> float:
        """Zero unless the jobs differ by more than their own errors allow."""
        jobs = np.flatnonzero(by_job >= 2)
        if self._job_draws is None or len(jobs) < 2:
            return 0
        values = np.array(
            [signs @ np.log(_medians(self._table[arms][:, self._strata[job]])) for job in jobs]
        )
        variances = np.array(
            [np.nanvar(signs @ np.log(self._job_draws[job][arms])) for job in jobs]
        )
        variances += (BETWEEN_RUNS / Z) ** 2
        spread = ((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum()
        if scipy.special.chdtrc(len(jobs) - 1, spread) > _JOBS_DIFFER_AT:
            return 0
        between = math.sqrt(max(0, values.var(ddof=1) - variances.mean()))
        return min(t_quantile(len(jobs) - 1) / math.sqrt(len(jobs)), Z) * between


def _normal_reach_if_few(table: Floats, processes: int, by_job: Ints) -> float:
    """A bootstrap cannot reach past the extremes of few medians, nor see much spread within jobs
    that have only one or two. The floor is then the reach of a median of normal replicates."""
    if processes >= max(_FEW_PROCESSES, _FEW_IN_EACH_JOB * int(np.count_nonzero(by_job))):
        return 0
    return Z * math.sqrt(MEDIAN_VARIANCE * np.nanvar(np.log(table), axis=1).sum() / processes)


def _small_sample_factor(processes: int, by_job: Ints) -> float:
    """Student's t in place of the normal quantile, and Bessel's correction."""
    freedom = max(1, processes - int(np.count_nonzero(by_job > 1) or 1))
    return t_quantile(freedom) / Z * math.sqrt(processes / (processes - 1))


def _least_reach(arms: Sequence[Replicates]) -> float:
    """A few replicates can agree by chance. NaN if the error of a single one is not known."""
    return math.hypot(*(arm.single_error / len(arm.medians) ** 2 for arm in arms))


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
