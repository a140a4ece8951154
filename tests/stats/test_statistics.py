"""Against scipy, against definitions, and against simulated data of known truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pqcycles.stats import significance
from pqcycles.stats.intervals import BETWEEN_RUNS, Estimate, PairedBootstrap, mean_estimate
from pqcycles.stats.published import PublishedEstimates, resampled_medians
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import from_groups

values = st.lists(st.integers(1, 12), min_size=1, max_size=25).map(lambda v: np.array(v, float))


def arm(*jobs):
    """One sample per process, and one array of them per job."""
    processes = np.concatenate([np.arange(len(job)) + n * 2**32 for n, job in enumerate(jobs)])
    costs = np.concatenate(jobs).astype(float)
    return from_groups(processes, costs, costs, len(costs), True, Cause.QUIET)


@given(values, values)
def test_cliffs_delta_is_its_definition_and_scipys_u(variant, baseline):
    delta = significance.cliffs_delta(variant, baseline)
    assert delta == pytest.approx(np.sign(baseline[:, None] - variant).mean())
    u = stats.mannwhitneyu(baseline, variant).statistic
    assert delta == pytest.approx(2 * u / (len(variant) * len(baseline)) - 1)


def test_mann_whitney_asks_whether_the_variant_is_faster():
    fast, slow = np.arange(5.0), np.arange(5.0) + 10
    assert significance.mann_whitney(fast, slow) == pytest.approx(1 / 252)
    assert significance.mann_whitney(slow, fast) == 1


def test_holm():
    adjusted = significance.holm(np.array([0.04, 0.01, 0.03, 0.005]))
    assert adjusted == pytest.approx([0.06, 0.03, 0.06, 0.02])


@pytest.mark.parametrize(
    ("speedup", "p", "expected"),
    [
        ((1.004, 1.001, 1.009), 0.0, "same"),
        ((1.02, 1.015, 1.025), 0.01, "faster"),
        ((0.98, 0.975, 0.985), 0.01, "slower"),
        ((1.02, 1.015, 1.025), 0.06, "unclear"),
        ((1.02, 0.99, 1.05), 0.01, "unclear"),
        ((1.008, 1.002, 1.014), 0.0, "unclear"),
        ((30.0,), 0.0, "unclear"),
    ],
)
def test_verdicts(speedup, p, expected):
    assert significance.verdict(Estimate(*speedup), p) == expected


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 99)), min_size=1, max_size=40))
def test_replicates_are_the_medians_and_means_of_their_processes(samples):
    process, cost = (np.array(column) for column in zip(*samples, strict=True))
    replicates = from_groups(process, cost.astype(float), cost, len(cost), True, Cause.QUIET)
    groups = [cost[process == p] for p in sorted(set(process))]
    assert replicates.medians == pytest.approx([np.median(group) for group in groups])
    assert replicates.means == pytest.approx([group.mean() for group in groups])


def test_the_paired_interval_is_scipys_with_a_little_more():
    generator = np.random.default_rng(1)
    shared = generator.lognormal(0, 0.1, 300)
    slow, fast = (cost * shared * generator.lognormal(0, 0.05, 300) for cost in (3000, 1000))
    ours = PairedBootstrap([arm(slow), arm(fast)]).ratio(0, 1)
    theirs = stats.bootstrap(
        (slow, fast),
        lambda a, b, axis: np.median(a, axis=axis) / np.median(b, axis=axis),
        paired=True,
        method="percentile",
        n_resamples=5000,
        rng=generator,
    ).confidence_interval
    assert ours.value == np.median(slow) / np.median(fast)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), rel=0.002)


@pytest.mark.parametrize("count", [200, 201])
def test_the_published_interval_is_scipys(count):
    generator = np.random.default_rng(count)
    slow, fast = generator.lognormal(8, 0.1, count), generator.lognormal(7, 0.1, count)
    ours = PublishedEstimates([arm(slow), arm(fast)]).ratio(0, 1)
    theirs = stats.bootstrap(
        (slow, fast),
        lambda a, b, axis: np.median(a, axis=axis) / np.median(b, axis=axis),
        method="percentile",
        n_resamples=5000,
        rng=generator,
    ).confidence_interval
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), rel=0.003)


@pytest.mark.parametrize("count", [1, 2, 5, 6])
def test_resampled_medians_are_distributed_as_a_real_bootstraps(count):
    generator, sample = np.random.default_rng(0), 2.0 ** np.arange(count)
    real = np.median(generator.choice(sample, (20_000, count)), axis=1)
    assert stats.ks_2samp(resampled_medians(sample, generator, 20_000), real).statistic < 0.02


@pytest.mark.parametrize(
    "processes", [(2,), (3,), (5,), (10,), (1, 1), (3, 3), (15, 15), (1,) * 8, (2,) * 6]
)
@pytest.mark.parametrize("outliers", [0, 0.1])
def test_intervals_hold_the_truth(processes, outliers):
    generator = np.random.default_rng([*processes, int(10 * outliers)])

    def draw(cost):
        spreads = (np.where(generator.random(n) < outliers, 0.1, 0.01) for n in processes)
        return arm(*(cost * generator.lognormal(0, spread) for spread in spreads))

    medians = ratios = 0
    for _ in range(trials := 200):
        bootstrap = PairedBootstrap([draw(3000), draw(1000)], draws=300)
        median, ratio = bootstrap.median(0), bootstrap.ratio(0, 1)
        medians += median.low <= 3000 <= median.high
        ratios += ratio.low <= 3 <= ratio.high
    assert min(medians, ratios) >= 0.9 * trials


def test_an_interval_never_has_no_width_and_one_process_has_none_at_all():
    assert PairedBootstrap([arm(np.full(20, 100))]).median(0).half_width == pytest.approx(
        BETWEEN_RUNS, rel=0.01
    )
    assert np.isnan(PairedBootstrap([arm(np.array([100]))]).median(0).low)


def test_jobs_that_disagree_widen_the_interval_to_hold_both():
    generator = np.random.default_rng(2)
    first, second = generator.normal(1000, 1, 40), generator.normal(1030, 1, 10)
    estimate = PairedBootstrap([arm(first, second)]).median(0)
    assert estimate.low < 1000 and estimate.high > 1030
    assert PairedBootstrap([arm(first, second - 30)]).median(0).half_width < 0.003


def test_the_means_interval_is_students():
    means = np.random.default_rng(3).exponential(1000, 12)
    expected = stats.t.interval(0.95, 11, means.mean(), stats.sem(means))
    assert mean_estimate(means)[1:] == pytest.approx(expected, rel=1e-3)
