"""Estimates the quiet cost of a call that outlasts the quiet periods.

The probes inside a sample give their `loss`: the share of their speed that a neighbour took. The
call loses a fixed multiple of that, its sensitivity, so `cost * (1 - sensitivity * loss)` is the
same in every sample. Samples with different losses show the sensitivity.
"""

from typing import NamedTuple

import numpy as np

from pqcycles.stats.arrays import Bools, Floats

# A chain of dependent instructions has 0, and code that fills the core as the probe does has 1.
_USUAL_SENSITIVITY, _SENSITIVITY_SPREAD = 0.75, 0.35  # of the normal prior
_SENSITIVITIES = np.linspace(start=-0.1, stop=1.5, num=161)  # those that are tried
_PRIOR = np.exp(-0.5 * ((_SENSITIVITIES - _USUAL_SENSITIVITY) / _SENSITIVITY_SPREAD) ** 2)
_LEAST_NOISE = 0.005  # so that two samples, which always fit, do not settle the sensitivity
# Neighbours differ in how they slow the call and the probe. Fits to disturbed samples alone were
# off by up to this share of the correction, against quiet samples of the same calls.
_BETWEEN_NEIGHBOURS = 0.7
_LEAST_DOUBTED_SENSITIVITY = 0.15  # another neighbour may slow a call that this one did not
_LEAST_SPEED = 0.25
_LEAST_KEPT = 9
UNDISTURBED_LOSS = 0.01
_KEPT_LOSS_OVER_RESIDUAL = 4  # a sample whose loss is within the fit's own noise is kept too
_MOST_FITTED = 2000


class Extrapolation(NamedTuple):
    factors: Floats  # by which each sample's cost is multiplied
    kept: Bools
    error: float  # the 95% half-width, on a log scale, that the extrapolation adds


def extrapolate(costs: Floats, losses: Floats) -> Extrapolation:
    step = 1 + len(costs) // _MOST_FITTED
    logs = np.log(costs[::step] * _factors(_SENSITIVITIES[:, None], losses[::step]))
    residuals = np.abs(logs - np.median(logs, axis=1, keepdims=True))
    # The likelihood of Laplace errors of unknown scale, which an outlier moves little.
    log_likelihood = -logs.shape[1] * np.log(residuals.sum(axis=1) + 2 * _LEAST_NOISE)
    posterior = np.cumsum(_PRIOR * np.exp(log_likelihood - log_likelihood.max()))
    low, middle, high = np.searchsorted(posterior / posterior[-1], [0.025, 0.5, 0.975])
    # The least disturbed samples need least correction. Where the cost varies with the input,
    # choosing by loss would favour short calls, and gain nothing.
    fewest = min(len(costs), _LEAST_KEPT)
    within_noise = _KEPT_LOSS_OVER_RESIDUAL * float(np.median(residuals[middle]))
    kept = losses <= max(np.sort(losses)[fewest - 1], within_noise, UNDISTURBED_LOSS)
    sensitivity = _SENSITIVITIES[middle]
    doubt = np.hypot(
        (_SENSITIVITIES[high] - _SENSITIVITIES[low]) / 2,
        _BETWEEN_NEIGHBOURS * max(_LEAST_DOUBTED_SENSITIVITY, sensitivity),
    )
    loss = max(0, float(np.median(losses[kept])))
    error = float(doubt * loss / _factors(sensitivity, np.array(loss)))
    return Extrapolation(_factors(sensitivity, losses), kept, error)


def _factors(sensitivity: Floats | float, losses: Floats) -> Floats:
    return np.maximum(_LEAST_SPEED, 1 - sensitivity * np.maximum(losses, 0))
