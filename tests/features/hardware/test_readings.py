"""From simulated windows, whose truth is known, to counts and energy."""

from itertools import chain

import numpy as np
import pandas as pd
import pytest

from pqcycles.features.hardware.tables.counters import counts_per_call
from pqcycles.features.hardware.tables.energy import energy_per_call
from support.powercap import RANGE

ARM = {"operation": "ntt", "variant": "ref", "compiler": "gcc"}


def counted(event, per_call, process, running=100):
    """Reading the counters costs 40 events."""
    common = ARM | {"event": event, "process": process, "enabled_ns": 100}
    empty = common | {"calls": 0, "count": 40, "running_ns": 100}
    full = common | {
        "calls": 8,
        "count": (40 + 8 * per_call) * running // 100,
        "running_ns": running,
    }
    return [empty, full, full]


def counts(*processes):
    (cells,) = counts_per_call(pd.DataFrame(chain(*processes))).values()
    return cells


def test_counts_are_per_call_minus_the_cost_of_reading():
    cells = counts(
        *(counted("cycles", 199 + n, n) for n in range(3)),
        *(counted("instructions", 600, n) for n in range(3)),
        *(counted("llc-misses", -n, n) for n in range(3)),
    )
    assert (cells["cycles"], cells["instructions"], cells["llc_misses"]) == (200, 600, 0)
    assert cells["cycles_ci_high"] == pytest.approx(202.53, abs=0.01)
    assert cells["instructions_per_cycle_ci_low"] < cells["instructions_per_cycle"] == 3


def test_a_multiplexed_count_is_never_shown():
    cells = counts(
        counted("cycles", 200, 0),
        counted("cycles", 200, 1, running=99),
        counted("instructions", 600, 0, running=50),
    )
    assert (cells["cycles"], cells["multiplexed_windows"]) == (200, 4)
    assert not any(key.startswith("instructions") for key in cells)
    assert "multiplexed" in cells["reasons"]["instructions"]


def metered(process, start=0, error=(0, 0, 0, 0), seconds=0.25, **changes):
    """Idle at 20 W. Staging a batch of 4 takes 5 us at 3 W more, and a call 5 us at 8 W more."""
    ns = seconds * 1e9
    plan = [("idle", 0, 0), ("calls", ns / 25e3, 175), ("staging", ns / 5e3, 15), ("idle", 0, 0)]
    windows = []
    for (activity, batches, per_batch), off in zip(plan, error, strict=True):
        used = round(20 * ns / 1e3 + batches * per_batch + off)
        windows.append(
            ARM
            | {"process": process, "activity": activity, "domain": "package", "batch": 4}
            | {"batches": batches, "wall_ns": ns, "cpu_ns": ns, "other_cpus_busy": 0}
            | {"range_uj": RANGE, "before_uj": start % RANGE, "after_uj": (start + used) % RANGE}
            | changes
        )
        start += used
    return windows


def energy(*processes):
    (cells,) = energy_per_call(pd.DataFrame(chain(*processes))).values()
    return cells


@pytest.mark.parametrize("before_the_wrap", [10**10, 1, 6_000_000, 13_000_000, 20_000_000])
def test_idle_power_and_staging_are_subtracted_wherever_the_counter_wraps(before_the_wrap):
    cells = energy(metered(0, RANGE - before_the_wrap), metered(1))
    assert (cells["package_uj"], cells["package_idle_watts"]) == pytest.approx((40, 20))
    assert (cells["quality"], cells["replicates"]) == ("ok", 2)


def test_the_interval_of_energy_holds_the_truth_19_times_in_20():
    errors = np.random.default_rng(1).normal(0, 50_000, (300, 5, 4))
    windows = [
        window
        for run, own in enumerate(errors)
        for n, error in enumerate(own)
        for window in metered(5 * run + n, error=error, operation=f"run{run}")
    ]
    runs = energy_per_call(pd.DataFrame(windows)).values()
    assert (
        0.92 < np.mean([run["package_ci_low"] < 40 < run["package_ci_high"] for run in runs]) < 0.98
    )


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seconds": 200}, "wrapped around twice"),
        ({"before_uj": 10**9, "after_uj": 3}, "reset"),
        ({"before_uj": 3, "after_uj": 3}, "does not advance"),
    ],
)
def test_readings_that_cannot_be_right_give_a_reason_and_no_number(changes, reason):
    cells = energy(metered(0, **changes), metered(1, **changes), metered(2))
    assert "package_uj" not in cells and reason in cells["reasons"]["package"]


@pytest.mark.parametrize("changes", [{"other_cpus_busy": 0.9}, {"cpu_ns": 1e8}])
def test_other_work_on_the_package_makes_energy_noisy(changes):
    assert energy(metered(0, **changes), metered(1, **changes))["quality"] == "noisy"
