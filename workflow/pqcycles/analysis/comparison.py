"""The costs and speedups of one scheme on one machine."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pqcycles.analysis.cost import cost_statistic, with_cost
from pqcycles.analysis.quality import inherited
from pqcycles.analysis.ratios import as_columns
from pqcycles.analysis.rows import Row
from pqcycles.model.runfolder.records import OWN_CODE, Method
from pqcycles.model.variant import CONTROL
from pqcycles.stats import significance
from pqcycles.stats.estimates import PairedEstimates
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.published import PublishedEstimates
from pqcycles.stats.quantiles import tail_statistics
from pqcycles.stats.replicates import Replicates
from pqcycles.stats.varying import cost_varies

AVERAGED, UNMOVED, ONE_LINK = "averaged", "unmoved", "one link"  # the column `code_placement`
# The 95% half-width of one link's cost for a whole operation of portable ML-KEM, on a log scale.
_ONE_PLACEMENT = 0.06


class BuildName(NamedTuple):
    variant: str
    compiler: str


Operations = Mapping[str, Mapping[BuildName, Replicates]]


@dataclass
class Comparison:
    summary: list[Row] = field(default_factory=list)
    speedups: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Terms:
    """What a comparison needs to know besides the samples."""

    method: Method
    varying: Collection[str] | None = None  # the operations that the scheme declares to vary
    unmoved: Mapping[BuildName, Sequence[str]] = field(default_factory=dict)

    def placement(self, build: BuildName) -> str:
        if self.method.layouts == 1:
            return ONE_LINK
        return UNMOVED if self.unmoved.get(build) else AVERAGED

    def differ_in_placement(self, one: BuildName, other: BuildName) -> bool:
        """Whether one has code that no layout moved, and that the other does not share."""
        ours, theirs = (set(self.unmoved.get(build, ())) for build in (one, other))
        return self.method.layouts > 1 and one != other and (ours != theirs or OWN_CODE in ours)


def compare(operations: Operations, control_of: BuildName | None, terms: Terms) -> Comparison:
    """Builds come in the study's order, which makes the earlier of a pair its baseline."""
    result, method = Comparison(), terms.method
    tests: dict[tuple[BuildName, BuildName], list[tuple[Row, Estimate, float]]] = defaultdict(list)
    for operation, by_build in operations.items():
        names, arms = list(by_build), list(by_build.values())
        originals = [control_of if control_of and n.variant == CONTROL else n for n in names]
        copies = [arm for name, arm in zip(originals, arms, strict=True) if name == control_of]
        declared = None if terms.varying is None else operation in terms.varying
        varies = cost_varies(arms, copies, declared)
        estimates = (
            PairedEstimates(arms, varies=varies, block=method.block)
            if method.rules.covers_noise
            else PublishedEstimates(arms)
        )
        statistic = cost_statistic(method.rules, varies=varies)
        qualities = [_quality(estimates, index) for index in range(len(arms))]
        for index, name in enumerate(names):
            row = {"operation": operation, "varies": varies, **name._asdict(), **qualities[index]}
            row |= _summary(arms[index], estimates.median(index), estimates.mean(index), method)
            row["code_placement"] = terms.placement(originals[index])
            result.summary.append(with_cost(row, statistic))
        for first, second in _pairs(names, control_of):
            baseline, variant = arms[first], arms[second]
            speedup = estimates.ratio(first, second)
            if terms.differ_in_placement(originals[first], originals[second]):
                speedup = _allowing_for_placement(speedup)
            if statistic == "min_of_means":
                speedup = _of_minima(speedup, baseline, variant)
            row = {
                "operation": operation,
                "baseline": names[first].variant,
                "statistic": statistic,
                **names[second]._asdict(),
                **_speedup(baseline, variant, speedup),
                **inherited(qualities[first], qualities[second]),
            }
            result.speedups.append(row)
            p_value = estimates.p_value(first, second, speedup)
            tests[names[first], names[second]].append((row, speedup, p_value))
    for family in tests.values():
        adjusted = significance.holm(np.array([p for _, _, p in family]))
        for (row, speedup, _), p_holm in zip(family, adjusted, strict=True):
            row |= {"p_holm": p_holm, "verdict": significance.verdict(speedup, p_holm)}
    return result


def compare_compilers(
    operations: Operations, variant: str, terms: Terms, varying: Collection[str]
) -> Iterator[Row]:
    """The speedups of each compiler's build of a variant over the first compiler's. `varying` has
    the operations that were found to vary."""
    names = (name for arms in operations.values() for name in arms)
    builds = list(dict.fromkeys(name for name in names if name.variant == variant))
    # `compare` pairs the variants of one compiler, so the two names change places.
    swapped = {build: BuildName(build.compiler, build.variant) for build in builds}
    unmoved = {swapped[build]: terms.unmoved.get(build, ()) for build in builds}
    for other in builds[1:]:
        pair = {
            operation: {swapped[build]: arms[build] for build in (builds[0], other)}
            for operation, arms in operations.items()
            if builds[0] in arms and other in arms
        }
        for row in compare(pair, None, Terms(terms.method, varying, unmoved)).speedups:
            yield row | other._asdict() | {"baseline_compiler": builds[0].compiler}


def _allowing_for_placement(speedup: Estimate) -> Estimate:
    value, low, high = speedup
    down, up = (math.hypot(math.log(end / value), _ONE_PLACEMENT) for end in (low, high))
    return Estimate(value, value * math.exp(-down), value * math.exp(up))


def _pairs(names: Sequence[BuildName], control_of: BuildName | None) -> list[tuple[int, int]]:
    return [
        (first, second)
        for first, second in combinations(range(len(names)), 2)
        if names[first].compiler == names[second].compiler
        and (names[second].variant != CONTROL or names[first] == control_of)
    ]


def _of_minima(of_medians: Estimate, baseline: Replicates, variant: Replicates) -> Estimate:
    """A minimum has no bootstrap interval, so the medians' interval is widened to include it."""
    value = float(baseline.medians.min() / variant.medians.min())
    return Estimate(
        value, float(np.minimum(of_medians.low, value)), float(np.maximum(of_medians.high, value))
    )


def _quality(estimates: PairedEstimates | PublishedEstimates, arm: int) -> Row:
    cause = estimates.noise_cause(arm)
    quality = "noisy" if cause else "ok"
    return {"quality": quality, "cause": cause, "upper_bound": estimates.is_upper_bound(arm)}


def _summary(arm: Replicates, median: Estimate, mean: Estimate, method: Method) -> Row:
    q1, q3 = np.percentile(arm.samples, [25, 75])
    tail = tail_statistics(arm.samples)
    return tail | {
        "samples": len(arm.samples),
        # The median is taken over replicates and the quantiles over samples, so they can cross.
        "q1": min(q1, median.value),
        **as_columns(median, "median"),
        "q3": max(q3, median.value),
        "p90": max(tail["p90"], median.value),
        "p99": max(tail["p99"], median.value),
        **as_columns(mean, "mean", "mean_"),
        # Scaled, because the median of all samples is another estimate where the cost varies.
        "median_ns": arm.ns * median.value / (np.median(arm.samples) or np.nan),
        "replicates": len(arm.medians),
        "layout_spread": arm.layout_spread if arm.quiet else np.nan,
        "samples_taken": arm.taken,
        "min_of_means": arm.medians.min() if method.rules.statistic == "min_of_means" else np.nan,
    }


def _speedup(baseline: Replicates, variant: Replicates, speedup: Estimate) -> Row:
    return as_columns(speedup, "speedup") | {
        "p_value": significance.mann_whitney(variant.medians, baseline.medians),
        "cliffs_delta": significance.cliffs_delta(variant.samples, baseline.samples),
    }
