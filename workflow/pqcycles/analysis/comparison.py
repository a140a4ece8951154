"""The rows of summary.csv and speedups.csv for one scheme on one machine."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from pqcycles.model.runfolder.records import Method
from pqcycles.model.variant import CONTROL
from pqcycles.stats import significance
from pqcycles.stats.estimates import PairedEstimates, PublishedEstimates
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.means import paired_mean
from pqcycles.stats.quantiles import tail_statistics
from pqcycles.stats.replicates import Replicates
from pqcycles.stats.varying import varies_with_input

Row = dict[str, Any]


class BuildName(NamedTuple):
    variant: str
    compiler: str


@dataclass
class Comparison:
    summary: list[Row] = field(default_factory=list)
    speedups: list[Row] = field(default_factory=list)


def compare(
    operations: Mapping[str, Mapping[BuildName, Replicates]],
    control_of: BuildName | None,
    method: Method,
    varying: Collection[str] | None = None,
) -> Comparison:
    """Builds come in the study's order, which makes the earlier of a pair its baseline. `varying`
    has the operations that vary by design, if the scheme declares them."""
    result = Comparison()
    paired = method.protocol == "paired"
    families: dict[tuple[BuildName, BuildName], list[tuple[Row, Estimate, float]]] = defaultdict(
        list
    )
    for operation, by_build in operations.items():
        names, arms = list(by_build), list(by_build.values())
        twins = [
            arm for name, arm in by_build.items() if name == control_of or name.variant == CONTROL
        ]
        varies = varies_with_input(arms, twins) if varying is None else operation in varying
        estimates = PairedEstimates(arms, varies=varies) if paired else PublishedEstimates(arms)
        trust = [_trust(estimates, index) for index in range(len(arms))]
        for index, name in enumerate(names):
            row = {"operation": operation, "varies": varies, **name._asdict(), **trust[index]}
            result.summary.append(row | _summary(arms[index], estimates.median(index), method, row))
        for first, second in _pairs(names, control_of):
            baseline, variant = arms[first], arms[second]
            speedup = estimates.ratio(first, second)
            if method.protocol == "min-of-means":
                speedup = _of_least_means(speedup, baseline, variant)
            row = {
                "operation": operation,
                "baseline": names[first].variant,
                **names[second]._asdict(),
                **_speedup(baseline, variant, speedup),
                "quality": "noisy" if trust[first]["cause"] or trust[second]["cause"] else "ok",
                "upper_bound": trust[first]["upper_bound"] or trust[second]["upper_bound"],
            }
            result.speedups.append(row)
            fewest = min(len(baseline.medians), len(variant.medians))
            p_value = (
                significance.interval_p_value(speedup, fewest)
                if paired
                else significance.unpaired_p_value(variant, baseline)
            )
            families[names[first], names[second]].append((row, speedup, p_value))
    for family in families.values():
        adjusted = significance.holm(np.array([p for _, _, p in family]))
        for (row, speedup, _), p_holm in zip(family, adjusted, strict=True):
            row |= {"p_holm": p_holm, "verdict": significance.verdict(speedup, p_holm)}
    return result


def _pairs(names: Sequence[BuildName], control_of: BuildName | None) -> list[tuple[int, int]]:
    return [
        (first, second)
        for first, second in combinations(range(len(names)), 2)
        if names[first].compiler == names[second].compiler
        and (names[second].variant != CONTROL or names[first] == control_of)
    ]


def _of_least_means(of_medians: Estimate, baseline: Replicates, variant: Replicates) -> Estimate:
    """A minimum has no bootstrap interval, so that of the medians is stretched to hold it."""
    value = float(baseline.medians.min() / variant.medians.min())
    return Estimate(
        value, float(np.minimum(of_medians.low, value)), float(np.maximum(of_medians.high, value))
    )


def _trust(estimates: PairedEstimates | PublishedEstimates, arm: int) -> Row:
    cause = estimates.noise_cause(arm)
    quality = "noisy" if cause else "ok"
    return {"quality": quality, "cause": cause, "upper_bound": estimates.is_upper_bound(arm)}


def _mean(arm: Replicates, median: Estimate, method: Method, row: Row) -> Estimate:
    if method.protocol != "paired":  # its replicates are not independent enough for an interval
        return Estimate(float(arm.means.mean()))
    if row["upper_bound"]:
        return Estimate(float(arm.means.mean()), 0, float(arm.means.mean()))
    return paired_mean(arm, median, varies=row["varies"])


def _summary(arm: Replicates, median: Estimate, method: Method, row: Row) -> Row:
    q1, q3 = np.percentile(arm.samples, [25, 75])
    mean = _mean(arm, median, method, row)
    tail = tail_statistics(arm.samples)
    return tail | {
        "samples": len(arm.samples),
        # The median is of replicates and the quantiles of samples; with few, they can cross.
        "q1": min(q1, median.value),
        "median": median.value,
        "q3": max(q3, median.value),
        "p90": max(tail["p90"], median.value),
        "p99": max(tail["p99"], median.value),
        "mean": mean.value,
        "ci_low": median.low,
        "ci_high": median.high,
        "mean_ci_low": mean.low,
        "mean_ci_high": mean.high,
        "median_ns": arm.ns,
        "replicates": len(arm.medians),
        "samples_taken": arm.taken,
        "min_of_means": arm.medians.min() if method.protocol == "min-of-means" else np.nan,
    }


def _speedup(baseline: Replicates, variant: Replicates, speedup: Estimate) -> Row:
    return {
        "speedup": speedup.value,
        "ci_low": speedup.low,
        "ci_high": speedup.high,
        "p_value": significance.mann_whitney(variant.medians, baseline.medians),
        "cliffs_delta": significance.cliffs_delta(variant.samples, baseline.samples),
    }
