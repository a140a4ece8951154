"""The study keys, and what is found on recorded machines that this one is not."""

import errno
import os
import threading
import time
from pathlib import Path

import pytest

from pqcycles.doctor import hardware, tools
from pqcycles.features.hardware.measure.perf_events import countable, refusal
from pqcycles.features.hardware.measure.powercap import (
    KERNELS_TREE,
    Zone,
    find_zones,
    update_seconds,
)
from pqcycles.features.hardware.settings import USUAL_EVENTS
from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.runner.harness import Answer
from pqcycles.runner.machine import Machine
from pqcycles.util.errors import BadInput
from support.powercap import RANGE, powercap_tree

GUEST = {"proc/cpuinfo": "processor : 0\nflags : hypervisor"}


def machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return Machine(root)


def passes(**keys):
    catalogue = Catalogue(Path(__file__).parent)
    study = load_study(catalogue, ("s.yaml", {"schemes": "X25519", **keys}), "s")
    planned = make_plan(catalogue, study, "s.yaml").run.passes
    return {name: record.settings for name, record in planned.items()}


def test_the_keys_as_people_type_them():
    assert passes() == passes(counters="No", energy=False) == {}
    assert passes(counters=True) == passes(counters="Yes") == {"counters": {"events": USUAL_EVENTS}}
    assert passes(counters="Branch Misses; CYCLES") == passes(counters=["cycles", "branch_misses"])
    assert passes(energy="on") == passes(energy={"Window": "250 ms"}) != {}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"counters": ["cycels"]}, "Did you mean `cycles`"),
        ({"counters": {"cycles": True}}, "a list of events"),
        ({"energy": "package"}, "write `true`"),
        ({"energy": {"window": 250}}, "not a time with a unit"),
        ({"energy": {"rounds": 1}}, "at least 2"),
    ],
)
def test_a_mistake_in_them_is_named(keys, words):
    with pytest.raises(BadInput, match=rf"s\.yaml: .*{words}"):
        passes(**keys)


class Unit:
    """Stands in for the harness on a processor with so many free counters."""

    def __init__(self, free, count=1000):
        self._free, self._count = free, count

    def ask(self, request, seconds):
        events = len(dict(request)["events"].split()) // 2
        window = f"0 1 500 {500 * (events <= self._free)}" + f" {self._count}" * events
        return Answer([("window", window)], None, "", 0, 0)


def test_events_are_counted_in_groups_that_need_no_multiplexing(tmp_path):
    def found(unit):
        return countable(unit, Machine(tmp_path), USUAL_EVENTS)

    assert found(Unit(6)) == ([USUAL_EVENTS], {}) and tools._counters(found(Unit(6))).state == "ok"
    assert found(Unit(3)) == ([USUAL_EVENTS[:3], USUAL_EVENTS[3:]], {})
    assert not found(Unit(0)).groups and "nmi_watchdog" in tools._counters(found(Unit(0))).fix
    assert "stays at zero" in found(Unit(6, count=0)).refused["cycles"].reason


@pytest.mark.parametrize(
    ("number", "files", "fix"),
    [
        (errno.EACCES, {"proc/sys/kernel/perf_event_paranoid": 4}, "perf_event_paranoid=2"),
        (errno.EPERM, {"proc/sys/kernel/perf_event_paranoid": 2}, "allow that system call"),
        (errno.ENOENT, GUEST, "pass the PMU through"),
        (errno.ENOENT, GUEST | {"sys/bus/event_source/devices/cpu/type": 4}, "Leave it out"),
    ],
)
def test_a_refusal_says_what_to_ask_for(tmp_path, number, files, fix):
    assert fix in refusal(machine(tmp_path, files), number).fix


@pytest.mark.parametrize("name", ["package-1", "package-1-die-2"])
def test_the_zones_are_those_of_the_cpu_s_own_package(tmp_path, name):
    zones = {"intel-rapl-mmio:0": name, "intel-rapl:0": "package-0", "intel-rapl:0:0": "dram"}
    zones |= {"intel-rapl:1": name, "intel-rapl:1:0": "core", "intel-rapl:1:1": "dram"}
    tree = powercap_tree(tmp_path / KERNELS_TREE, zones | {"intel-rapl:2": "psys"})
    topology = "sys/devices/system/cpu/cpu9/topology"
    server = machine(tmp_path, {f"{topology}/physical_package_id": 1, f"{topology}/die_id": 2})
    assert find_zones(server, 9).readable == {
        "package": Zone(tree / "intel-rapl:1/energy_uj", RANGE),
        "dram": Zone(tree / "intel-rapl:1:1/energy_uj", RANGE),
    }


def test_the_doctor_says_what_to_ask_for_energy(tmp_path, monkeypatch):
    assert "intel_rapl_msr" in hardware.energy(Machine(tmp_path), 0).fix
    assert "bare metal" in hardware.energy(machine(tmp_path, GUEST), 0).fix
    powercap_tree(tmp_path / KERNELS_TREE, {"intel-rapl:0": "package-0"})
    finding = hardware.energy(Machine(tmp_path), 0)
    assert finding.state == "ok" and "dram: this processor has no such" in finding.seen

    def read_as_a_user(path, read=Path.read_text):  # file modes would not stop root
        if path.name == "energy_uj":
            raise PermissionError
        return read(path)

    monkeypatch.setattr(Path, "read_text", read_as_a_user)
    finding = hardware.energy(Machine(tmp_path), 0)
    assert finding.state == "missing" and "let your group read" in finding.fix


def test_a_counter_that_moves_seldom_is_seen_to(tmp_path):
    zone, stop = Zone(tmp_path / "energy_uj", RANGE), threading.Event()
    zone.counter.write_text("0")
    assert update_seconds(zone) is None

    def tick():
        while not stop.wait(0.02):
            (tmp_path / "next").write_text(str(time.monotonic_ns()))
            os.replace(tmp_path / "next", zone.counter)

    ticker = threading.Thread(target=tick)
    ticker.start()
    try:
        assert next(filter(None, (update_seconds(zone) for _ in range(20)))) > 0.01
    finally:
        stop.set()
        ticker.join()
