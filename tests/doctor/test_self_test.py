import getpass

import pytest

from pqcycles.cli.doctor import show_self_test
from pqcycles.doctor.self_test import measure
from pqcycles.doctor.self_test.verdict import Verdict, check_chains, verdict_of
from pqcycles.model.node import this_node
from pqcycles.model.runfolder.records import Calibration
from pqcycles.pipeline.measuring import submission
from pqcycles.results.analyse import analyse
from support.simulated import CALIBRATION, Noise, simulated_run

IN_TICKS = CALIBRATION.model_copy(update={"unit": "ticks", "why": "a test", "probe_cycles": None})


@pytest.mark.parametrize(
    ("cost", "options", "verdict"),
    [
        (30_000, {}, Verdict.PASSED),
        (31_000, {}, Verdict.FAILED),
        (30_000, {"noise": Noise(control=1.04)}, Verdict.FAILED),
        (30_000, {"noise": Noise(disturbed=1)}, Verdict.INCONCLUSIVE),
        (21_800, {"noise": Noise(disturbed=1)}, Verdict.FAILED),  # a bound that is 2.5% too low
        (30_000, {"calibration": IN_TICKS}, Verdict.INCONCLUSIVE),
    ],
)
def test_the_verdict_on_simulated_samples(tmp_path, cost, options, verdict):
    folder = simulated_run(tmp_path, {"Chains": {"chain": {"ref": cost}}}, **options)
    checks = list(check_chains(analyse(folder).tables["summary"], {"chain": 30_000}))
    assert verdict_of(checks) == verdict


@pytest.mark.slow
def test_a_wrong_conversion_fails_on_real_chains_and_nothing_private_is_shown(monkeypatch, capsys):
    calibrate = submission.calibrate

    def far_too_few_cycles(*arguments) -> Calibration:
        wrong = {"unit": "cycles", "why": "", "counter": None, "probe_cycles": 60}
        return calibrate(*arguments).model_copy(update=wrong)

    monkeypatch.setattr(submission, "calibrate", far_too_few_cycles)
    monkeypatch.setattr(measure, "LENGTHS", [30_000])
    monkeypatch.setitem(measure._STUDY, "budget", "1s")
    status = show_self_test([])
    printed = capsys.readouterr()
    assert status == Verdict.FAILED and "\nFailed: " in printed.out and "\ncontrol " in printed.out
    words = set((printed.out + printed.err).split())
    assert not words & {this_node(), getpass.getuser()} and "/" not in printed.out
