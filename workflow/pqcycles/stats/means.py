"""Each arm's mean in each layout or process.

Where a cost varies by design, nearly all of a mean's error comes from which inputs were drawn. All
builds do the same work on one input, so that error is removed in two steps (double sampling with a
regression estimator). The fastest build's quiet samples are scaled to its census, which has many
more inputs. Every other build is scaled to the fastest, by the inputs that both have timed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from pqcycles.stats.arrays import Bools, Floats, Ints
from pqcycles.stats.intervals import Z
from pqcycles.stats.long_calls import UNDISTURBED_LOSS
from pqcycles.stats.replicates import Levels, Replicates, group_medians, process_of
from pqcycles.stats.slow_calls import without_outliers

_LEAST_PAIRS = 12  # inputs with both a sample and a guide, to fit one to the other
_LEAST_SCALED_PROCESSES = 3
_MOST_GUIDE_OVER_SAMPLES = 2  # a longer call in a census was stalled
_MOST_FITTED = 500  # by the robust fit, whose time is quadratic
_MOST_DEVIATION = 4  # times the median deviation from the fit
_MOST_SLOPE_ERROR = 0.2  # between that fit and least squares
_CHANCE = 2.5  # standard deviations
_LEAST_UNDISTURBED = 40  # long calls, with which the others are not needed


class _Guide(NamedTuple):
    """What predicts an arm's samples."""

    inputs: Ints
    predictors: Floats  # a row for each of those inputs
    means: pd.DataFrame  # of the predictors, over all that is known, by process
    is_exact: bool = False  # its own values are quiet samples


class _Scaled(NamedTuple):
    means: "pd.Series[float]"  # by process
    model_error: float
    misfit: float = np.inf  # of the guide


def steady_means(arm: Replicates) -> Levels:
    means = pd.Series(without_outliers(arm)).groupby(arm.sample_replicates).mean().dropna()
    return arm.levels(means.index.to_numpy(), np.asarray(means, float), len(means))


def varying_means(arms: Sequence[Replicates]) -> list[Levels]:
    leaders = [n for n, arm in enumerate(arms) if arm.census and arm.quiet]
    leaders = leaders or [max(range(len(arms)), key=lambda n: _standing(arms[n]))]
    means = {n: _scaled(arms[n], _census_guide(arms[n]), arms[n].inputs >= 0) for n in leaders}
    guides = [_guide_of(arms[n], means[n]) for n in leaders]
    for n, arm in enumerate(arms):
        if n not in leaders:
            fits = (_scaled(arm, guide, _least_disturbed(arm)) for guide in guides)
            means[n] = min(fits, key=lambda fit: fit.misfit)
    widest = max(_variation(arm.samples) for arm in arms)
    return [_levels(arm, means[n], widest) for n, arm in enumerate(arms)]


def _variation(costs: Floats) -> float:
    return float(costs.std() / costs.mean())


def _standing(arm: Replicates) -> tuple[bool, int]:
    return arm.quiet, len(arm.samples)


def _census_guide(arm: Replicates) -> _Guide | None:
    if not (census := arm.census):
        return None
    costs = np.minimum(census.costs, _MOST_GUIDE_OVER_SAMPLES * arm.samples.max())
    predictors = np.column_stack([np.ones(len(costs)), costs, costs * np.maximum(census.losses, 0)])
    means = pd.DataFrame(predictors).groupby(process_of(census.inputs)).mean()
    return _Guide(census.inputs, predictors, means)


def _guide_of(leader: Replicates, scaled: _Scaled) -> _Guide:
    predictors = np.column_stack([np.ones(len(leader.samples)), leader.samples])
    return _Guide(leader.inputs, predictors, pd.DataFrame({0: 1.0, 1: scaled.means}), is_exact=True)


def _least_disturbed(arm: Replicates) -> Bools:
    """Choosing long calls by their loss favours the short ones, which a guide corrects."""
    calm = ~(arm.losses > UNDISTURBED_LOSS)
    return calm if calm.sum() >= _LEAST_UNDISTURBED else np.ones_like(calm)


def _scaled(arm: Replicates, guide: _Guide | None, usable: Bools) -> _Scaled:
    """A guide that predicts nothing leaves each process's plain mean."""
    processes = process_of(arm.inputs)
    plain = _Scaled(pd.Series(arm.samples).groupby(processes).mean(), arm.model_error)
    if guide is None or not arm.quiet:
        return plain
    usable = usable & np.isin(processes, guide.means.index)
    inputs, own, other = np.intersect1d(arm.inputs[usable], guide.inputs, return_indices=True)
    processes, costs = process_of(inputs), arm.samples[usable][own]
    enough = min(_LEAST_SCALED_PROCESSES, len(plain.means))
    if len(inputs) < _LEAST_PAIRS or len(np.unique(processes)) < enough:
        return plain
    predictors = guide.predictors[other]
    if not predictors[:, 1].min() <= guide.means[1].mean() <= predictors[:, 1].max():
        return plain  # its samples have missed the slow inputs, whose cost a fit cannot tell
    losses = arm.losses[usable][own]
    if guide.is_exact and np.ptp(predictors[:, 1]):
        agree = _agreeing(predictors, costs, processes)
        predictors, costs, processes = predictors[agree], costs[agree], processes[agree]
    slopes = np.linalg.lstsq(predictors, costs)[0]
    predicted = np.maximum(predictors @ slopes, costs.min() / 2)
    sums = pd.DataFrame({"cost": costs, "predicted": predicted}).groupby(processes).sum()
    overall = np.maximum(guide.means.loc[sums.index].to_numpy() @ slopes, costs.min() / 2)
    return _Scaled(
        sums["cost"] / sums["predicted"] * overall,
        arm.model_error if (losses > UNDISTURBED_LOSS).any() else 0,
        float(np.std(costs - predicted)),
    )


def _agreeing(predictors: Floats, costs: Floats, processes: Ints) -> Bools:
    """Where two builds disagree about one input, an interrupt hit one of them. But interrupts have
    been subtracted on average, so if such inputs add up to a difference, it is real and all count."""
    index, step = np.unique(processes, return_inverse=True)[1], 1 + len(costs) // _MOST_FITTED
    slope, intercept = scipy.stats.siegelslopes(costs[::step], predictors[::step, 1])
    # Where most inputs cost the same, a robust fit ignores the few that matter.
    if not math.isclose(
        slope, np.polyfit(predictors[:, 1], costs, 1)[0], rel_tol=_MOST_SLOPE_ERROR
    ):
        return np.ones(len(costs), bool)
    predicted = np.maximum(intercept + slope * predictors[:, 1], costs.min() / 2)
    predicted *= group_medians(index, costs / predicted)[index]  # the layout's own level
    off = np.abs(costs / predicted - 1)
    agree: Bools = (off <= _MOST_DEVIATION * np.median(off)) | (off > 1)  # no ordinary interrupt
    left_out = (costs - predicted)[~agree]
    return agree | bool(abs(left_out.sum()) > _CHANCE * np.linalg.norm(left_out))


def _levels(arm: Replicates, scaled: _Scaled, widest: float) -> Levels:
    """`widest` is the largest variation of any arm. An arm with far less may have missed a tail."""
    processes, first = np.unique(process_of(arm.inputs), return_index=True)
    replicate = pd.Series(arm.sample_replicates[first], processes)[scaled.means.index]
    means = scaled.means.groupby(replicate.to_numpy()).mean()
    levels = arm.levels(means.index.to_numpy(), np.asarray(means, float), len(arm.samples))
    missed = math.sqrt(max(0, widest**2 - 4 * _variation(arm.samples) ** 2) / len(arm.samples))
    return levels._replace(model_error=math.hypot(scaled.model_error, Z * missed))
