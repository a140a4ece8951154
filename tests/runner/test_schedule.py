"""What one process takes."""

from math import gcd
from types import SimpleNamespace

import pytest

from pqcycles.runner.gate.candidate import Cost
from pqcycles.runner.schedule import plan_process
from pqcycles.runner.session import LoadedBuild

CALIBRATION = SimpleNamespace(ticks_per_second=3e9, step=1, counter=None, probe_loops=1)


def build(ns, keygen_ns=1e4, slots=21, group="", variant="ref"):
    costs = {
        name: Cost(least_ns=own, mean_ns=own, slots=slots)
        for name, own in {"inner": ns, "keygen": keygen_ns, "sign": ns, "verify": ns}.items()
    }
    found = SimpleNamespace(costs=costs, repeatable=True)
    return LoadedBuild(
        SimpleNamespace(
            gate_result=found,
            recipe=SimpleNamespace(output_group=group),
            entry=SimpleNamespace(variant=variant, compiler="gcc"),
        )
    )


def planned(builds, operation, kept_keys=0, takes_turns=False, **options):
    session = SimpleNamespace(
        loaded_builds=lambda: builds,
        calibration=CALIBRATION,
        pool_owner=lambda _: builds[0].candidate,
        kept_keys=kept_keys,
        takes_turns=takes_turns,
    )
    return plan_process(session, operation, retakes=True, **options)


@pytest.mark.parametrize(
    ("slowest_ns", "varies", "samples"),
    [(1e6, False, 3), (1e6, True, 15), (3e6, False, 3), (3e6, True, 5), (1e9, True, 1)],
)
def test_a_cost_that_varies_gets_more_inputs_and_every_build_the_same(slowest_ns, varies, samples):
    process = planned([build(1e4), build(slowest_ns)], "inner", varies=varies)
    assert [arm.samples for arm in process.arms] == [samples, samples]


@pytest.mark.parametrize("slots", [2, 3, 21])
def test_every_call_of_every_sample_has_an_entry_and_a_key_of_its_own(slots):
    process = planned([build(400, 1000, slots), build(1e4, 1000, slots)], "sign")
    settings, batch = process.settings, max(arm.batch for arm in process.arms)
    inputs = process.arms[0].samples + settings["spare_inputs"]
    assert 1 < batch == settings["stride"] == settings["warm_entries"] <= slots
    assert settings["pool_keys"] == settings["pool_entries"] == inputs * batch


@pytest.mark.parametrize("keygen_ns", [4e6, 1e8, 6e10])
@pytest.mark.parametrize("ns", [1500, 1e5])
def test_slow_keys_are_kept_and_taken_in_turn_and_each_process_adds_one(keygen_ns, ns):
    first = planned([build(ns, keygen_ns)], "sign").settings
    second = planned([build(ns, keygen_ns)], "sign", first["kept_keys"]).settings
    assert 2 <= first["pool_keys"] < first["kept_keys"] < second["kept_keys"]
    for own in (first, second):
        assert own["pool_keys"] == own["pool_entries"] or gcd(own["pool_keys"], own["stride"]) == 1


def test_the_fastest_of_the_builds_that_do_the_same_work_takes_a_census():
    arms = planned([build(5e6), build(1e5), build(3e5, group="own")], "sign", varies=True).arms
    assert [bool(arm.census) for arm in arms] == [False, True, True]
    assert arms[1].samples > arms[0].samples and {arm.batch for arm in arms} == {1}


def test_a_build_that_takes_turns_has_a_process_to_itself_and_a_long_warm_up():
    builds = [build(50e3, variant="quick"), build(400e3, variant="slow")]
    process = planned(builds, "inner", takes_turns=True, only=("quick", "gcc"))
    (arm,) = process.arms
    assert arm.build is builds[0] and (arm.batch, arm.warm_ups) == (1, 20)
    assert (process.most_layouts, process.settings["rounds"]) == (1, 1)
