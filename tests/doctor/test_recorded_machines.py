"""The choice of CPU and the doctor's findings, on /sys and /proc trees of other machines."""

import pytest

from pqcycles.doctor import hardware
from pqcycles.runner.machine import Machine, parse_cpu_list
from pqcycles.runner.placement import choose_cpu, choose_cpus

CPU = "sys/devices/system/cpu"
# Four cores, whose threads are numbered n and n + 4.
SMT = {f"{CPU}/cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}" for n in range(8)}


def machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return Machine(root)


@pytest.mark.parametrize(
    ("granted", "busy", "chosen"),
    [
        ("0-7", {}, 7),
        ("5", {5: 1, 1: 1}, 5),
        ("1,3,6", {2: 1}, 3),  # the sibling of 6 is someone else's, and at work
        ("1,3,6", {2: 1, 7: 0.5}, 1),
        ("1,5,7", {}, 5),  # no one else can be given the sibling of 5
        ("0-7", {7: 1, 2: 1}, 5),
    ],
)
def test_the_cpu_is_a_granted_one_with_an_idle_sibling(tmp_path, granted, busy, chosen):
    assert choose_cpu(machine(tmp_path, SMT), parse_cpu_list(granted), busy) == chosen


def test_a_small_core_is_the_last_resort(tmp_path):
    hybrid = machine(tmp_path, {"sys/devices/cpu_atom/cpus": "2-5"})
    assert choose_cpu(hybrid, [1, 4], {1: 0.5}) == 1
    assert choose_cpu(hybrid, [3, 4], {}) == 4


def test_a_job_moves_among_separate_cores_of_one_kind(tmp_path):
    assert choose_cpus(machine(tmp_path, SMT), list(range(8)), {7: 1}) == [6, 5, 4, 7]
    hybrid = machine(tmp_path / "hybrid", {"sys/devices/cpu_atom/cpus": "2-5"})
    assert choose_cpus(hybrid, list(range(6)), {}) == [1, 0]
    assert len(choose_cpus(machine(tmp_path / "many", {}), list(range(128)), {})) == 8


def findings(machine, busy):
    of_a_cpu = (hardware.processor, hardware.instruction_sets, hardware.governor)
    of_all = (hardware.turbo, hardware.smt, hardware.virtual_machine)
    found = [check(machine, 0) for check in of_a_cpu] + [check(machine) for check in of_all]
    found.append(hardware.load(busy))
    assert all(finding.fix for finding in found if finding.state != "ok")
    return {finding.subject: finding.state for finding in found}


def test_what_cannot_be_read_is_unknown(tmp_path):
    assert set(findings(Machine(tmp_path), {}).values()) == {"unknown"}


def test_a_tuned_server_is_clean(tmp_path):
    files = {
        "proc/cpuinfo": "processor : 0\nflags : avx2 bmi2",
        f"{CPU}/cpu0/cpufreq/scaling_governor": "performance",
        f"{CPU}/intel_pstate/no_turbo": 1,
        f"{CPU}/smt/active": 0,
    }
    server = machine(tmp_path, files)
    assert set(findings(server, {0: 0.01}).values()) == {"ok"}


def test_each_source_of_noise_is_named(tmp_path):
    files = {
        "proc/cpuinfo": "processor : 0\nflags : sse2 hypervisor",
        f"{CPU}/cpu0/cpufreq/scaling_governor": "powersave",
        f"{CPU}/cpufreq/boost": 1,
        f"{CPU}/smt/active": 1,
    }
    noisy = dict.fromkeys(("governor", "turbo", "SMT", "load", "virtual machine"), "noise")
    expected = noisy | {"processor": "ok", "instruction sets": "missing"}
    assert findings(machine(tmp_path, files), {0: 0.9}) == expected


def test_a_guest_that_sees_no_smt_may_still_share_a_core(tmp_path):
    files = {"proc/cpuinfo": "processor : 0\nflags : hypervisor", f"{CPU}/smt/active": 0}
    assert hardware.smt(machine(tmp_path, files)).state == "unknown"
