"""Which slow samples count, and the mean of a cost that varies, on samples of known truth."""

import numpy as np
import pytest

from pqcycles.analysis.comparison import BuildName, Terms, compare
from pqcycles.model.runfolder.samples import Role
from pqcycles.stats.quiet import Cause
from support.arms import BALANCED, arm_of, compared, grid, rows_of


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def with_retakes(generator, share, factor, slow_again):
    process, inputs = grid(32, 15)
    slow = generator.permutation(process.size).reshape(process.shape) < share * process.size
    cost = generator.normal(1000, 2, process.shape)
    first = np.where(slow, factor * cost, cost)
    second = (first if slow_again else cost)[slow]
    again = rows_of(second, process[slow], inputs[slow], Role.AGAIN)
    return compared(arm_of(rows_of(first, process, inputs), again), varying=[]).summary[0]


@pytest.mark.parametrize(
    ("share", "factor"), [(0.1, 100), (1 / 32, 100), (1 / 480, 100), (0.1, 1.5)]
)
def test_an_input_that_is_slow_again_is_in_the_cost_whatever_the_manifest_says(
    generator, share, factor
):
    row = with_retakes(generator, share, factor, slow_again=True)
    assert (row["varies"], row["statistic"]) == (True, "mean")
    assert row["cost"] == pytest.approx(1000 * (1 + share * (factor - 1)), rel=0.002)
    assert row["median"] == pytest.approx(1000, rel=0.002)


def test_a_few_slightly_slow_inputs_are_in_the_mean_and_leave_the_median_as_the_cost(generator):
    row = with_retakes(generator, 0.05, 1.2, slow_again=True)
    assert row["statistic"] == "median" and row["mean"] == pytest.approx(1010, rel=0.001)


@pytest.mark.parametrize(("share", "factor"), [(0.2, 1.15), (1 / 100, 4), (1 / 480, 1000)])
def test_an_interrupt_gives_way_to_the_same_input_again(generator, share, factor):
    row = with_retakes(generator, share, factor, slow_again=False)
    assert not row["varies"] and row["mean"] == pytest.approx(1000, rel=0.001)


def test_slowness_that_no_input_repeats_counts_if_interrupts_cannot_explain_it(generator):
    row = with_retakes(generator, 1 / 32, 100, slow_again=False)
    assert row["varies"] and row["cost"] == pytest.approx(4094, rel=0.002)


def test_calls_of_half_a_timer_period_settle(generator):
    """An interrupt hits either the sample or the watch after it."""
    process, inputs = grid(32, 7)
    hit = generator.random(process.shape) < 0.5
    cost = np.where(hit, 1000 / 0.95, 950)
    arm = arm_of(rows_of(cost, process, inputs, subtracted=np.where(hit, 0, 0.05)))
    assert (np.abs(arm.medians / 1000 - 1) < 0.001).mean() > 0.8  # though no sample is right


def signing(generator, processes=40):
    """Two builds that make the same attempts, at other prices. A neighbour slows half of the census,
    and takes the longer samples more often."""
    process, inputs = grid(processes, 1200)
    attempts = generator.geometric(1 / 4.25, process.shape)
    loss = generator.choice([0, 0.3], process.shape)
    fast, slow = 100 + 50 * attempts, 300 + 330 * attempts

    def timed(cost, count):
        lost = generator.random(process.shape) < np.minimum(0.05 * attempts, 0.8)
        noisy = cost * generator.normal(1, 0.01, process.shape)
        cause = np.where(lost, Cause.CONTENTION, Cause.QUIET)
        own = np.s_[:, :count]
        return rows_of(noisy[own], process[own], inputs[own], Role.PLAIN, cause=cause[own])

    rough = fast / (1 - 0.7 * loss) * generator.normal(1, 0.03, process.shape)
    census = rows_of(rough, process, inputs, Role.CENSUS, loss=loss)
    return compared(arm_of(timed(slow, 25)), arm_of(timed(fast, 100), census), varying=["op"])


def test_a_census_gives_the_mean_of_signing_to_1_percent_and_its_speedup_to_half_of_that(generator):
    means = 300 + 330 * 4.25, 100 + 50 * 4.25
    held = []
    for _ in range(12):
        result = signing(generator)
        for row, mean in zip(result.summary, means, strict=True):
            assert row["cost_ci_high"] < 1.01 * row["cost"]
            held.append(row["cost_ci_low"] < mean < row["cost_ci_high"])
        (row,) = result.speedups
        assert row["speedup"] == pytest.approx(
            result.summary[0]["mean"] / result.summary[1]["mean"]
        )
        assert row["ci_high"] < 1.005 * row["speedup"] and row["statistic"] == "mean"
        held.append(row["ci_low"] < means[0] / means[1] < row["ci_high"])
    assert np.mean(held) > 0.88


def test_builds_with_their_own_coins_keep_their_plain_means(generator):
    process, inputs = grid(32, 40)
    costs = [generator.exponential(mean, process.shape) for mean in (3000, 1000)]
    arms = (arm_of(rows_of(cost, process, inputs, Role.PLAIN)) for cost in costs)
    means = [row["mean"] for row in compared(*arms, varying=["op"]).summary]
    assert means == pytest.approx([cost.mean() for cost in costs], rel=0.003)


def test_a_copy_that_happened_to_miss_the_slow_inputs_is_not_faster(generator):
    process, inputs = grid(6, 5)
    cost = generator.normal(1000, 2, process.shape)
    unlucky = rows_of(np.where(inputs == 4, 100, 1) * cost, process, inputs, Role.PLAIN)
    lucky = rows_of(cost[:, :4], process[:, :4], inputs[:, :4], Role.PLAIN)
    (row,) = compared(arm_of(unlucky), arm_of(lucky), varying=["op"]).speedups
    assert row["ci_low"] < row["speedup"] / 2


def test_a_tail_that_only_one_build_has_is_not_taken_for_interrupts(generator):
    process, inputs = grid(32, 41)
    cost = 1000 * generator.geometric(0.5, process.shape) * generator.normal(1, 0.01, process.shape)
    tail = cost + 1000 * (generator.random(process.shape) < 0.05)
    arms = (arm_of(rows_of(own, process, inputs, Role.PLAIN)) for own in (cost, tail))
    (row,) = compared(*arms, varying=["op"]).speedups
    assert (
        row["speedup"] == pytest.approx(cost.sum() / tail.sum(), rel=0.003)
        and row["ci_high"] < 0.99
    )


def with_control(rows):
    arms = {BuildName("ref", "gcc"): arm_of(*rows), BuildName("control", "gcc"): arm_of(*rows)}
    return compare({"op": arms}, BuildName("ref", "gcc"), Terms(BALANCED, [])).summary[0]


def test_the_control_shows_a_slow_input_where_a_layout_has_one_sample():
    process, inputs = grid(33, 1)
    row = with_control([rows_of(np.where(process == 0, 9000.0, 1000), process, inputs)])
    assert row["varies"] and row["cost"] == pytest.approx(1125)


def test_interrupts_that_hit_one_input_in_both_copies_are_not_a_slow_input():
    process, inputs = grid(12, 9)
    hit = (process == 0) & (inputs == 0)
    again = rows_of(np.array([1000.0]), process[hit], inputs[hit], Role.AGAIN)
    row = with_control([rows_of(np.where(hit, 6000.0, 1000), process, inputs), again])
    assert not row["varies"] and row["mean"] == pytest.approx(1000)


@pytest.mark.parametrize("slow_inputs", [1, 3, 9])
def test_a_few_very_slow_inputs_are_in_the_mean_of_every_build(generator, slow_inputs):
    process, inputs = grid(12, 21)
    cost = np.where((inputs == 0) & (process < slow_inputs), 100_000, 1000)
    noisy = (cost * generator.normal(1, 0.002, cost.shape) for _ in range(2))
    arms = (arm_of(rows_of(own, process, inputs, Role.PLAIN)) for own in noisy)
    means = [row["mean"] for row in compared(*arms, varying=["op"]).summary]
    assert means == pytest.approx([cost.mean()] * 2, rel=0.01)
