"""Analyses in which chosen arms are upper bounds or noisy, whatever the estimator would say."""

import math
from unittest import mock

from pqcycles.analysis.rows import Row
from pqcycles.results import measured
from pqcycles.results.analyse import analyse

SLOWED = 1.5  # an upper bound over the truth
_COSTS = ("q1", "median", "q3", "mean", "p90", "p99", "stq2", "median_ns", "cost")


def every(*_):
    return True


def none(*_):
    return False


def analysed_with(folder, *, bound=none, noisy=none):
    """Each takes a scheme, an operation and a variant. Noisy arms keep their intervals."""
    gather = measured._gather

    def doubting(gathered, *arguments, **options):
        before = {name: len(gathered.rows[name]) for name in ("summary", "speedups")}
        gather(gathered, *arguments, **options)
        costs, speedups = (gathered.rows[name][start:] for name, start in before.items())
        arms = {(row["operation"], row["compiler"], row["variant"]): row for row in costs}
        for row in costs:
            arm = row["scheme"], row["operation"], row["variant"]
            if bound(*arm):
                row |= {key: row[key] * SLOWED for key in _COSTS}
                row |= {"upper_bound": True, "ci_low": 0, "ci_high": row["median"]}
                row |= {"cost_ci_low": 0, "cost_ci_high": row["cost"]}
            if bound(*arm) or noisy(*arm):
                row |= {"quality": "noisy", "cause": "too few replicates"}
        for row in speedups:
            _follow(
                row,
                *(
                    arms[row["operation"], row["compiler"], row[side]]
                    for side in ("baseline", "variant")
                ),
            )

    with mock.patch.object(measured, "_gather", doubting):
        return analyse(folder)


def _follow(speedup: Row, baseline: Row, variant: Row):
    if "noisy" in (baseline["quality"], variant["quality"]):
        speedup["quality"] = "noisy"
    if baseline["upper_bound"] or variant["upper_bound"]:
        speedup |= {"upper_bound": True, "verdict": "unclear"}
        speedup |= {"speedup": baseline["cost"] / variant["cost"]}
        speedup |= {"ci_low": math.nan, "ci_high": math.nan}
