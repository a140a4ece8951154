"""The probes' check tells what our own code does to them from what a neighbour does."""

import numpy as np
import pytest

from pqcycles.runner.harness import PROBES, SAMPLE
from pqcycles.runner.paired.probe_check import probe_error

QUIET = 1.34


def error_with(straight_after, before=QUIET):
    trials = np.zeros(24, SAMPLE)
    for probe in PROBES:
        trials[probe] = 6000 * (QUIET if "throughput" in probe else 1)
    trials["throughput_inside"], trials["throughput_before"] = 6000 * straight_after, 6000 * before
    return probe_error(trials, 0, QUIET)


def test_an_error_that_repeats_is_our_own():
    assert error_with(1.447) == pytest.approx(0.08, abs=0.001)


def test_a_few_trials_that_read_quiet_clear_the_probes():
    assert error_with(np.r_[np.full(4, QUIET), np.linspace(1.5, 2.6, 20)]) < 0.001


def test_a_neighbour_in_every_trial_decides_nothing():
    assert error_with(np.linspace(1.4, 2.6, 24)) is None
    assert error_with(1.447, before=2.6) is None
