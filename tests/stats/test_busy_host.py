"""The estimator where little was quiet, on samples of known truth and on a real recording."""

import numpy as np
import pandas as pd
import pytest

import pqcycles
from benchmarks.recording import recorded_errors
from pqcycles.analysis.advice import noise_notices
from pqcycles.analysis.comparison import BuildName, Terms, compare
from pqcycles.analysis.cost import with_cost
from pqcycles.model.runfolder.samples import Role
from pqcycles.results.analyse import analyse
from pqcycles.stats.long_calls import extrapolate
from pqcycles.stats.quiet import Cause
from pqcycles.stats.readings import interpret
from pqcycles.stats.replicates import arm_rows, judged, paired_replicates
from pqcycles.stats.steps import find_step
from support.project import SHARED, needs_shared
from support.simulated import CALIBRATION, METHOD, QUIET_RATIO, Noise, recording, simulated_run

SMALL = {"encaps": {"ref": 30_000, "avx2": 10_000}}


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def arm(cost, quiet=True, loss=np.nan, per_process=5):
    index = np.arange(len(cost))
    rows = {"process": index // per_process, "input": index % per_process, "cost": cost, "ns": cost}
    rows["cause"] = np.where(np.broadcast_to(quiet, len(cost)), Cause.QUIET, Cause.CONTENTION)
    rows |= {"loss": np.broadcast_to(loss, len(cost)), "cpu_taken_percent": 0 * index}
    rows |= {"batch": 0 * index + 8, "ceiling": cost}
    return paired_replicates(rows)


def busy_arm(generator, cost, quiet_samples):
    quiet = np.arange(150) < quiet_samples
    return arm(np.where(quiet, cost, 1.5 * cost) * generator.normal(1, 0.002, 150), quiet)


def compared(*arms, varying=None, operations=1):
    builds = {BuildName(f"v{number}", "gcc"): own for number, own in enumerate(arms)}
    return compare({f"op{n}": builds for n in range(operations)}, None, Terms(METHOD, varying))


def test_the_fewer_the_quiet_samples_the_wider_the_interval(generator):
    rows = compared(*(busy_arm(generator, 1000, count) for count in (1, 10, 15, 60))).summary
    assert [row["median"] for row in rows] == pytest.approx([1000] * 4, rel=0.005)
    assert [row["quality"] for row in rows] == ["noisy", "noisy", "noisy", "ok"]
    widths = [row["ci_high"] - row["ci_low"] for row in rows]
    assert widths == sorted(widths, reverse=True) and 150 < widths[0] < 250 and widths[-1] < 10
    assert not any(row["upper_bound"] for row in rows)


@pytest.mark.parametrize("quiet_samples", [0, 1, 7, 20, 150])
def test_a_speedup_is_the_quotient_of_the_two_costs(generator, quiet_samples):
    result = compared(busy_arm(generator, 2000, quiet_samples), busy_arm(generator, 1000, 60))
    (baseline, variant), (row,) = result.summary, result.speedups
    assert row["speedup"] == pytest.approx(baseline["median"] / variant["median"], rel=1e-12)
    assert row["upper_bound"] == baseline["upper_bound"] == (quiet_samples == 0)
    assert row["verdict"] == ("faster" if quiet_samples else "unclear")
    assert row["quality"] == baseline["quality"]


@pytest.mark.parametrize("processes", [1, 2, 3, 12])
def test_a_large_speedup_is_found_in_few_processes_among_many_operations(generator, processes):
    arms = [arm(cost * generator.normal(1, 0.003, 5 * processes)) for cost in (8490, 1000)]
    assert {row["verdict"] for row in compared(*arms, operations=13).speedups} == {"faster"}


def test_two_processes_that_disagree_give_a_wide_but_bounded_interval():
    (row,) = compared(arm(np.repeat([4800.0, 7000], 5)), varying=[]).summary
    assert (
        row["quality"] == "noisy" and 4300 < row["ci_low"] < 4800 and 7000 < row["ci_high"] < 7800
    )


def test_a_wide_interval_is_never_ok_unless_the_cost_varies_by_design(generator):
    scattered = arm(np.repeat(generator.lognormal(8, 0.3, 12), 5))
    assert compared(scattered, varying=[]).summary[0]["cause"] == "scattered"
    assert compared(scattered, varying=["op0"]).summary[0]["quality"] == "ok"


@pytest.mark.parametrize("processes", [1, 2, 3, 5])
def test_few_calls_of_a_varying_cost_get_an_interval_that_holds_its_median(generator, processes):
    draws = (generator.lognormal(8, 0.6, processes) for _ in range(100))
    rows = [compared(arm(cost, per_process=1), varying=["op0"]).summary[0] for cost in draws]
    assert sum(row["ci_low"] <= np.exp(8) <= row["ci_high"] for row in rows) >= 90


def test_interrupts_stay_out_of_the_mean_of_a_cost_that_does_not_vary(generator):
    cost = generator.normal(1000, 3, 300) + 100 * (generator.random(300) < 0.2)
    assert compared(arm(cost), varying=[]).summary[0]["mean"] == pytest.approx(1000, rel=0.003)
    assert compared(arm(cost), varying=["op0"]).summary[0]["mean"] == pytest.approx(cost.mean())


def test_the_tail_is_of_the_quiet_samples():
    cost = np.r_[np.arange(1.0, 101), np.full(50, 9000)]
    (row,) = compared(arm(cost, cost < 9000)).summary
    assert (row["p90"], row["p99"], row["stq2"]) == pytest.approx((90.1, 99.01, 50.5))


def test_a_rare_slow_path_is_found_by_the_control_and_kept_in_the_mean(tmp_path):
    folder = simulated_run(tmp_path, {"A": SMALL}, noise=Noise(slow_inputs=0.05))
    row = analyse(folder).tables["summary"].iloc[0]
    assert row["varies"] and row["mean"] == pytest.approx(33_000, rel=0.05)


@pytest.mark.parametrize("declared", [[], ["encaps"]])
def test_what_a_manifest_declares_outranks_a_spread_that_leaves_the_mean_alone(tmp_path, declared):
    noise = Noise(input=0 if declared else 0.15)
    folder = simulated_run(tmp_path, {"A": SMALL}, noise=noise, schemes={"A": {"varies": declared}})
    assert set(analyse(folder).tables["summary"]["varies"]) == {bool(declared)}


def test_a_cost_that_steps_is_noisy_and_its_interval_holds_both_levels(tmp_path):
    tables = analyse(simulated_run(tmp_path, {"A": SMALL}, jobs=1, noise=Noise(step=1.3))).tables
    row = tables["summary"].iloc[0]
    assert (row["quality"], row["cause"]) == ("noisy", "unsteady")
    assert row["ci_low"] < 30_100 and row["ci_high"] > 38_900
    assert set(tables["speedups"]["quality"]) == {"noisy"}
    assert "More time would not help" in tables["notices"]["text"].iloc[0]


@pytest.mark.parametrize("split", [3, 10, 26])
def test_a_step_is_found_wherever_it_is_and_outliers_make_none(generator, split):
    medians = generator.normal(1000, 3, 30)
    stepped = medians * np.where(np.arange(30) < split, 1, 1.3)
    assert find_step(stepped) == pytest.approx((1000, 1300), rel=0.01)
    medians[[split, split + 2]] = 1500
    assert find_step(medians) is None


def test_samples_between_another_process_s_time_slices_are_an_estimate_but_noisy(tmp_path):
    noise = Noise(cpu_taken=0.5, known_quiet=QUIET_RATIO)
    row = analyse(simulated_run(tmp_path, {"A": SMALL}, noise=noise)).tables["summary"].iloc[0]
    assert (row["cause"], row["upper_bound"]) == ("cpu taken", False)
    assert row["median"] == pytest.approx(30_000, rel=0.005)


@pytest.mark.parametrize("sensitivity", [0, 0.4, 1])
def test_a_long_call_that_was_never_quiet_is_extrapolated(generator, sensitivity):
    loss = generator.uniform(0.02, 0.4, 30)
    cost = 1e9 / (1 - sensitivity * loss) * generator.normal(1, 0.003, 30)
    (row,) = compared(arm(cost, False, loss, per_process=1), varying=[]).summary
    assert row["median"] == pytest.approx(1e9, rel=0.004) and not row["upper_bound"]
    assert row["ci_low"] < 1e9 < row["ci_high"]


def test_a_long_call_under_a_steady_neighbour_is_an_upper_bound(generator):
    cost = generator.normal(1.6e9, 5e6, 10)
    (row,) = compared(arm(cost, False, 0.48, per_process=1), varying=[]).summary
    assert row["upper_bound"] and 1 < row["median"] / np.median(cost) < 1.02


@pytest.mark.parametrize(
    "fault",
    [
        lambda raw, draw: {"interrupt_ppm": draw.integers(0, 80_000, len(raw))},
        lambda raw, _: {"latency_after": raw["latency_after"] * 1.08},
        lambda raw, _: {"latency_inside": raw["latency_after"] * 1.04, "throughput_inside": 9000},
        lambda raw, _: (
            {name: raw[name] * 1.04 for name in ("latency_before", "latency_after")}
            | {"multiply_sixteenths": 50}
        ),
        lambda raw, _: {"ticks": raw["ticks"] * np.where(raw["process"] < 4, 0.9, 1)},
    ],
    ids=["the watch", "one probe", "the probes inside", "every probe", "a few processes"],
)
def test_a_disturbance_that_the_calls_escaped_does_not_lower_an_upper_bound(generator, fault):
    noise = Noise(disturbed=0, layouts=4)
    raw = recording("A", {"chain": {"ref": 3e6}}, generator, 24, 5, noise).frame()
    raw = raw.assign(role=int(Role.CHECKED), **fault(raw, generator))
    read = interpret(raw, CALIBRATION.model_copy(update={"latency": 3}))
    arms = [paired_replicates(rows) for _, rows in arm_rows(judged(read, None))]
    for row in compared(*arms, varying=[]).summary:
        assert row["upper_bound"] and 3e6 <= row["cost"] < 3.1e6


def test_cheap_inputs_seldom_lower_the_upper_bound_of_a_varying_cost(generator):
    arms = (arm(generator.gamma(4, 250, 30), quiet=False) for _ in range(40))
    assert sum(compared(own, varying=["op0"]).summary[0]["cost"] >= 1000 for own in arms) >= 38


def test_long_calls_that_vary_by_design_are_all_kept(generator):
    assert extrapolate(generator.lognormal(20, 0.6, 40), generator.uniform(0, 0.3, 40)).kept.all()


@pytest.mark.parametrize(
    ("half_width", "precision", "share", "advice"),
    [
        (
            0.01,
            0.005,
            0.3,
            "About 5 times the time should bring most of them to 0.5%: `budget: 150s`",
        ),
        (0.01, 0.002, 0.3, "No time would reach that"),
        (0.01, 0.005, 0.001, "More time would not help"),
        (0.3, 0.005, 0.3, "No practical time"),
    ],
)
def test_advice_says_what_the_host_did_and_what_more_time_would_do(
    tmp_path, half_width, precision, share, advice
):
    run = simulated_run(tmp_path, {"A": SMALL}, jobs=0).record()
    run = run.model_copy(update={"study": run.study.model_copy(update={"precision": precision})})
    row = {"scheme": "A", "operation": "encaps", "quality": "ok", "upper_bound": False}
    row |= {"median": 1000, "ci_low": 1000 - 999 * half_width, "ci_high": 1000 + 999 * half_width}
    rows = pd.DataFrame([with_cost(row | {"replicates": 20}, "median")])
    (notice,) = noise_notices(run, "n1", rows, {0: 0, 3: share})
    text = notice.worded().text()
    assert "`precision`" not in notice.worded().text(stored=False)
    assert (
        f"0% of the time on CPU 0 and {share:.0%} of the time on CPU 3" in text and advice in text
    )


def test_the_note_on_precision_names_the_widest_intervals_first(tmp_path):
    run = simulated_run(tmp_path, {"A": SMALL}, jobs=0).record()
    rows = pd.DataFrame({"scheme": list("ABCDE"), "cost_ci_high": [1020, 1030, 1020, 1020, 1080]})
    rows = rows.assign(
        operation="sign", statistic="median", quality="ok", upper_bound=False, replicates=20
    )
    (notice,) = noise_notices(run, "n1", rows.assign(cost=1000, cost_ci_low=1000), {})
    assert "up to 4.0%. The widest are of E sign, B sign and 3 more." in notice.worded().text()


@needs_shared
def test_the_recording_from_a_busy_host():
    rows = recorded_errors(SHARED / "recordings")
    assert len(rows) == 138 and (rows["error"] <= 0.03).sum() >= 131
    assert not rows["misleading"].any()
    run = pqcycles.open_run(SHARED / "recordings" / "skylake-busy")
    summary, speedups = run.table("summary"), run.table("speedups")
    assert summary["upper_bound"].sum() == 13
    trusted = summary[summary["quality"] == "ok"]
    assert (trusted["ci_high"] < 1.11 * trusted["ci_low"]).all()
    assert set(speedups.loc[speedups["ci_low"] > 1.5, "verdict"]) == {"faster"}
    encaps = run.samples().query(
        "scheme == 'ML-KEM-512' and operation == 'encaps' and variant == 'refo0'"
    )
    assert encaps["cost"].min() > 400_000  # its quiet cost is near 530,000
