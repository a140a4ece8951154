import numpy as np
import pandas as pd
import pytest

from pqcycles.stats.progress import Goal, judge_progress
from pqcycles.stats.quiet import Cause, causes, losses, lowest_sharp_peak, quiet_value
from pqcycles.stats.readings import interpret
from support.simulated import CALIBRATION, COMPILER, METHOD, QUIET_RATIO, Noise, recording

COSTS = {"encaps": {"ref": 30_000}, "ntt": {"ref": 200}}


@pytest.fixture
def generator():
    return np.random.default_rng(0)


def samples(generator, **options):
    return recording("A", COSTS, generator, **options).frame()


def test_the_quiet_peak_is_found_under_a_disturbance_twenty_times_as_long(generator):
    ratios = np.r_[generator.normal(0.8, 0.001, 1000), generator.uniform(0.9, 1.6, 20_000)]
    assert lowest_sharp_peak(ratios) == pytest.approx(0.8, rel=0.003)


def test_the_lower_of_two_sharp_peaks_is_the_quiet_one(generator):
    ratios = np.r_[generator.normal(0.8, 0.001, 1000), generator.normal(1.05, 0.001, 50_000)]
    assert lowest_sharp_peak(ratios) == pytest.approx(0.8, rel=0.003)


def test_there_is_no_peak_in_disturbance_alone_or_in_too_few_samples(generator):
    assert lowest_sharp_peak(generator.uniform(0.9, 1.6, 100_000)) is None
    assert lowest_sharp_peak(generator.normal(0.8, 0.001, 400)) is None


def test_a_steady_neighbours_peak_is_betrayed_by_faster_samples(generator):
    ratios = np.r_[generator.normal(1.05, 0.001, 3000), generator.uniform(0.8, 1, 300)]
    assert lowest_sharp_peak(ratios) is None


def test_a_remembered_quiet_value_outranks_a_steady_neighbours_peak(generator):
    raw = samples(generator)
    assert quiet_value(interpret(raw, CALIBRATION)) == pytest.approx(QUIET_RATIO, rel=0.005)
    assert quiet_value(interpret(raw.assign(known_quiet=0.6), CALIBRATION)) == pytest.approx(0.6)


def test_the_choice_never_looks_at_a_samples_own_time(generator):
    raw = samples(generator)
    scrambled = raw.assign(ticks=generator.permutation(raw["ticks"].to_numpy()) * 3)
    kept = [causes(interpret(frame, CALIBRATION), QUIET_RATIO) for frame in (raw, scrambled)]
    assert (kept[0] == kept[1]).all() and set(kept[0]) == {Cause.QUIET, Cause.CONTENTION}


def test_a_counter_is_the_clock_where_there_is_one(generator):
    raw = samples(generator)
    raw = raw.assign(counted=raw["batch"] * 777 + 40, counter_overhead=40.0)
    counted = interpret(raw, CALIBRATION.model_copy(update={"counter": "cycles"}))
    assert set(counted["cost"]) == {777}


def test_probes_inside_a_long_sample_convert_it(generator):
    raw = samples(generator).assign(
        batch=1, ticks=1_000_060, latency_inside=3060, throughput_inside=2460
    )
    read = interpret(raw, CALIBRATION)
    assert read["cost"].to_numpy() == pytest.approx(2_000_000, rel=1e-5)
    assert (causes(read, QUIET_RATIO) == Cause.QUIET).all()


def test_interrupts_come_off_the_cycles_and_not_off_the_wall_time(generator):
    raw = samples(generator)
    plain, corrected = (
        interpret(raw.assign(interrupt_ppm=ppm), CALIBRATION) for ppm in (0, 30_000)
    )
    assert corrected["cost"].to_numpy() == pytest.approx(0.97 * plain["cost"].to_numpy())
    assert corrected["ns"].equals(plain["ns"])


CHECKING = CALIBRATION.model_copy(update={"latency": 3})
LATENCY_PROBES = ["latency_before", "latency_after"]


def test_a_core_with_a_longer_latency_is_neither_quiet_nor_cheap(generator):
    raw = samples(generator, processes=60, noise=Noise(disturbed=0))
    moved = (raw["process"] % 2 == 0).to_numpy()
    raw.loc[moved, LATENCY_PROBES] = raw.loc[moved, LATENCY_PROBES] * 5 // 3
    unchecked = interpret(raw, CHECKING)
    assert (
        quiet_value(unchecked) < 0.7 * QUIET_RATIO
    )  # so the moved samples would be the quiet ones
    read = interpret(raw.assign(multiply_sixteenths=np.where(moved, 80, 48)), CHECKING)
    assert quiet_value(read) == pytest.approx(QUIET_RATIO, rel=0.005)
    assert list(causes(read, QUIET_RATIO) == Cause.OTHER_CORE) == list(moved)
    costs = read["cost"][moved & (read["operation"] == "encaps")]
    assert costs.median() == pytest.approx(30_000, rel=0.02)


def test_a_shorter_latency_is_blamed_on_a_neighbour_unless_it_lasts_a_whole_process(generator):
    raw = samples(generator, noise=Noise(disturbed=0))
    moved = raw["process"] == 0
    low = moved | (raw["input"] > 3)
    read = interpret(raw.assign(multiply_sixteenths=np.where(low, 32, 48)), CHECKING)
    assert list(causes(read, QUIET_RATIO) == Cause.OTHER_CORE) == list(moved)


def test_a_long_call_that_visited_another_core_is_not_used(generator):
    raw = samples(generator, processes=1).head(2).assign(multiply_sixteenths=48)
    read = interpret(raw.assign(latency_inside=[6000, 7000], throughput_inside=4800), CHECKING)
    assert list(np.isfinite(losses(read, QUIET_RATIO))) == [True, False]


def test_a_coarse_clocks_median_does_not_stick_to_its_steps(generator):
    raw = samples(generator, processes=40).assign(batch=1, overhead=0.0)
    raw["ticks"] = (3010 + generator.uniform(0, 26, len(raw))) // 26 * 26  # 2990 or 3016
    in_ticks = CALIBRATION.model_copy(update={"step": 26, "probe_cycles": None})
    assert interpret(raw, in_ticks)["cost"].median() == pytest.approx(3010, abs=3)


@pytest.mark.parametrize(
    ("options", "precision", "unfinished"),
    [
        ({}, 0.01, []),
        ({"processes": 9}, 0.5, ["encaps", "ntt"]),  # the floor on processes
        ({"noise": Noise(process=0.05)}, 0.01, ["encaps", "ntt"]),
        ({"noise": Noise(disturbed=1)}, 0.5, ["encaps", "ntt"]),
        ({"noise": Noise(cpu_taken=0.5)}, 0.5, ["encaps", "ntt"]),
    ],
)
def test_when_a_job_goes_on(generator, options, precision, unfinished):
    raw = samples(generator, **options)
    assert unfinished_operations(raw, precision) == unfinished


def unfinished_operations(raw, precision, jobs=1):
    goal = Goal(METHOD, precision, jobs, [])
    read = interpret(raw, CALIBRATION)
    progress = judge_progress(read, quiet_value(read), [("ref", COMPILER)], list(COSTS), goal)
    return [name for name, own in progress.items() if not own.precise]


def test_effort_goes_to_the_operation_that_needs_it(generator):
    raw = samples(generator)
    unsteady = np.where(raw["operation"] == "ntt", 1 + raw["process"] / 50, 1)
    raw["ticks"] = (raw["ticks"] * unsteady).astype(int)
    assert unfinished_operations(raw, 0.01) == ["ntt"]


def test_jobs_share_the_work_of_reaching_the_precision(generator):
    raw = samples(generator, noise=Noise(process=0.012))
    assert unfinished_operations(raw, 0.005) and not unfinished_operations(raw, 0.005, jobs=25)
    assert unfinished_operations(raw, 0.001, jobs=100) == list(COSTS)  # which no time reaches


def test_load_elsewhere_casts_doubt_on_a_new_quiet_value_and_not_on_a_known_one(generator):
    loaded = interpret(samples(generator, noise=Noise(neighbour_busy=1)), CALIBRATION)
    assert quiet_value(loaded) is None
    assert set(causes(loaded, None)) == {Cause.NEIGHBOUR_BUSY}
    known = quiet_value(loaded.assign(known_quiet=QUIET_RATIO))
    assert (causes(loaded, known) == Cause.QUIET).mean() == pytest.approx(0.9, abs=0.03)


def test_a_stall_after_a_sample_or_in_a_probe_never_makes_it_cheap(generator):
    raw = samples(generator)
    plain = interpret(raw, CALIBRATION)["cost"].to_numpy()
    for stalled in (raw.assign(interrupt_ppm=860_000), raw.assign(latency_after=900_000)):
        assert interpret(stalled, CALIBRATION)["cost"].to_numpy() == pytest.approx(plain, rel=0.01)


def test_builds_with_processes_of_their_own_finish_one_by_one(generator):
    def readings(variant, processes, noise):
        made = recording("K", {"op": {variant: 50_000}}, generator, processes, noise=noise)
        return interpret(made.frame(), CALIBRATION).query("variant != 'control'")

    steady, unsteady = (
        readings("steady", 12, Noise()),
        readings("unsteady", 20, Noise(process=0.05)),
    )
    read = pd.concat([steady, unsteady.assign(process=unsteady["process"] + 12)], ignore_index=True)
    builds = [("steady", COMPILER), ("unsteady", COMPILER)]
    goal = Goal(METHOD, 0.01, 1, [], share_processes=False)
    progress = judge_progress(read, quiet_value(read), builds, ["op"], goal)["op"]
    assert not progress.precise
    each = [progress.of_each[build] for build in builds]
    assert [(own.precise, own.by_layout.sum()) for own in each] == [(True, 12), (False, 20)]
