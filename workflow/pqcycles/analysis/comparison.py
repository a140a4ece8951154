"""The rows of summary.csv and speedups.csv for one scheme on one machine."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from pqcycles.analysis import significance
from pqcycles.analysis.intervals import Estimate, PairedBootstrap, mean_estimate
from pqcycles.analysis.published import IndependentBootstrap
from pqcycles.analysis.quiet import Cause
from pqcycles.analysis.replicates import Replicates
from pqcycles.analysis.varying import varies_with_input
from pqcycles.inputs.variant import CONTROL
from pqcycles.runfolder.records import Method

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
) -> Comparison:
    """Builds come in the study's order, which makes the earlier of a pair its baseline."""
    result = Comparison()
    paired = method.protocol == "paired"
    families: dict[tuple[BuildName, BuildName], list[tuple[Row, Estimate, float]]] = defaultdict(
        list
    )
    for operation, by_build in operations.items():
        names, arms = list(by_build), list(by_build.values())
        bootstrap = PairedBootstrap(arms) if paired else IndependentBootstrap(arms)
        twins = [
            arm for name, arm in by_build.items() if name == control_of or name.variant == CONTROL
        ]
        varies = varies_with_input(arms, twins)
        for index, name in enumerate(names):
            row = {"operation": operation, "varies": varies, **name._asdict()}
            result.summary.append(row | _summary(arms[index], bootstrap.median(index), method))
        for first, second in _pairs(names, control_of):
            baseline, variant = arms[first], arms[second]
            speedup = bootstrap.ratio(first, second)
            if paired and baseline.quiet != variant.quiet:
                # Disturbed samples of one over quiet ones of the other would measure the noise.
                baseline, variant = baseline.unfiltered or baseline, variant.unfiltered or variant
                speedup = PairedBootstrap([baseline, variant]).ratio(0, 1)
            row = {
                "operation": operation,
                "baseline": names[first].variant,
                **names[second]._asdict(),
            }
            if method.protocol == "min-of-means":
                speedup = _of_least_means(speedup, baseline, variant)
            row["upper_bound"] = paired and not (baseline.quiet and variant.quiet)
            if row["upper_bound"]:
                speedup = Estimate(bootstrap.ratio(first, second).value)
            result.speedups.append(row := row | _speedup(baseline, variant, speedup))
            test = significance.paired_p_value if paired else significance.unpaired_p_value
            families[names[first], names[second]].append((row, speedup, test(variant, baseline)))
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


def _summary(arm: Replicates, median: Estimate, method: Method) -> Row:
    q1, q3 = np.percentile(arm.samples, [25, 75])
    mean = mean_estimate(arm.means)
    if method.protocol != "paired":  # its replicates are not independent enough for an interval
        mean = Estimate(mean.value)
    noisy = not arm.quiet or np.isnan(median.low)
    cause = (
        "too few replicates"
        if arm.cause == Cause.QUIET
        else arm.cause.name.lower().replace("_", " ")
    )
    return {
        "samples": len(arm.samples),
        # The median is of replicates and the quartiles of samples; with few, they can cross.
        "q1": min(q1, median.value),
        "median": median.value,
        "q3": max(q3, median.value),
        "mean": mean.value,
        "ci_low": median.low,
        "ci_high": median.high,
        "quality": "noisy" if noisy else "ok",
        "cause": cause if noisy else "",
        "mean_ci_low": mean.low,
        "mean_ci_high": mean.high,
        "median_ns": arm.ns,
        "replicates": len(arm.medians),
        "samples_taken": arm.taken,
        "min_of_means": arm.medians.min() if method.protocol == "min-of-means" else np.nan,
        "upper_bound": not arm.quiet and method.protocol == "paired",
        "p90": np.percentile(arm.samples, 90),
        "p99": np.percentile(arm.samples, 99),
        "stq2": stats.trim_mean(arm.samples, 3 / 8),
    } | ({} if arm.quiet or method.protocol != "paired" else {"ci_low": 0, "ci_high": median.value})


def _speedup(baseline: Replicates, variant: Replicates, speedup: Estimate) -> Row:
    return {
        "speedup": speedup.value,
        "ci_low": speedup.low,
        "ci_high": speedup.high,
        "p_value": significance.mann_whitney(variant.medians, baseline.medians),
        "cliffs_delta": significance.cliffs_delta(variant.samples, baseline.samples),
        "quality": "ok" if baseline.quiet and variant.quiet else "noisy",
    }
