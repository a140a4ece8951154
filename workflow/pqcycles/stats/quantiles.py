"""The statistics of a cost's samples that describe its tail and its centre."""

import numpy as np
from numpy.typing import ArrayLike


def stabilised_median(samples: ArrayLike) -> float:
    """SUPERCOP's stq2: with each sample repeated eight times, the mean from 3/8 to 5/8 of them."""
    ordered = np.sort(np.asarray(samples, dtype=float))
    count = len(ordered)
    edges = np.clip(8 * np.arange(count + 1), 3 * count, 5 * count)
    return float(ordered @ np.diff(edges) / (2 * count))


def tail_statistics(samples: ArrayLike) -> dict[str, float]:
    """By their columns in summary.csv."""
    p90, p99 = np.percentile(np.asarray(samples, dtype=float), [90, 99])
    return {"p90": float(p90), "p99": float(p99), "stq2": stabilised_median(samples)}
