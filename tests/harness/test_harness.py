"""The harness on its own, compiled with every warning, ASan and UBSan."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pqcycles.build.commands import ADAPTER
from pqcycles.build.harness import FLAGS, LIBRARIES
from pqcycles.doctor.self_test.chains import add_chains
from pqcycles.model.manifest import Implementation
from pqcycles.model.runfolder.samples import Role
from pqcycles.planning.binding import binding_header
from pqcycles.runner.harness import NO_ARM, PROBES, SAMPLE
from pqcycles.runner.sections import symbols_at
from pqcycles.util.places import HARNESS, ROOT
from support.project import TOY
from support.runs import need

HERE = Path(__file__).parent
STRICT = ["-Wall", "-Wextra", "-Werror"]
SANITISED = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SOURCES = sorted(HARNESS.glob("*.c"))
MAINS = {"harness": "main.o", "unit": HERE / "unit.c", "fuzz": HERE / "fuzz_request.c"}
BINDING = binding_header("kem", Implementation(name="toy", files="toy.c"), has_inner=False)


def compile_toy(compiler, folder, name, *flags):
    (folder / "binding.h").write_text(BINDING)
    files = [TOY / "toy.c", *ADAPTER.glob("*.c")]
    search = [f"-I{path}" for path in (folder, TOY, ADAPTER)]
    command = [compiler, *STRICT, *flags, "-fPIC", "-shared", *search, *files]
    subprocess.run([*command, "-o", folder / name], check=True)


def compile_all(folder, compiler, flags):
    gcc = [compiler, *FLAGS, *STRICT, *flags, f"-I{HARNESS}"]
    subprocess.run([*gcc, "-c", *SOURCES], cwd=folder, check=True)
    objects = [path for path in folder.glob("*.o") if path.stem != "main"]
    for name, main in MAINS.items():
        subprocess.run([*gcc, main, *objects, *LIBRARIES, "-o", name], cwd=folder, check=True)
    compile_toy(compiler, folder, "toy.so", *flags)
    compile_toy(compiler, folder, "slow.so", *flags, "-DTOY_WORK=3000000")
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return compile_all(tmp_path_factory.mktemp("harness"), "gcc", SANITISED)


@pytest.fixture(scope="module")
def emulated(tmp_path_factory):
    """For aarch64, under qemu. This shows that it works, and nothing about time."""
    compiler = "aarch64-linux-gnu-gcc"
    found = shutil.which(compiler) and shutil.which("qemu-aarch64")
    need(found, "needs gcc-aarch64-linux-gnu and qemu-user")
    folder = compile_all(tmp_path_factory.mktemp("aarch64"), compiler, ["-O2"])
    for name in MAINS:
        (folder / name).rename(folder / f"{name}.elf")
        script = '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "$0.elf" "$@"\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(params=["built", "emulated"])
def either(request):
    return request.getfixturevalue(request.param)


def ask(folder, request, launcher=()):
    (folder / "request").write_text(request)
    result = subprocess.run(
        [*launcher, "./harness", "run"], cwd=folder, capture_output=True, text=True
    )
    assert result.stderr == ""
    lines = [line.partition(" ")[::2] for line in (folder / "report").read_text().splitlines()]
    assert (result.returncode == 0) == (lines[-1][0] == "done")
    return dict(lines)


def first_takes(folder):
    samples = np.fromfile(folder / "samples", SAMPLE)
    return samples[samples["role"] != Role.AGAIN]


def paired(*lines):
    common = (
        "task paired\nclock monotonic\nprobe_loops 50\nrounds 3\npool_entries 10\npool_keys 4\n"
    )
    return common + "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("program", ["unit", "fuzz"])
def test_c_tests_pass(either, program):
    result = subprocess.run([either / program], cwd=either, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_gate_reports_sizes_and_known_answers(either):
    request = (
        "task gate\nclock monotonic\ngate_trips 9\ngate_ms 60000\ngate_answers 1\n"
        "gate_tampers 1\ngate_notices 1\n"
    )
    report = ask(either, request + "build toy.so 0 0\n")
    assert (report["sizes"], report["repeatable"]) == ("32 32 32 32", "1")
    assert report["tampered"].startswith("32 ")
    assert "count = 0\nseed = 061550234D158C5E" in (either / "answers").read_text()


def test_paired_takes_every_sample_with_its_probes_in_a_seeded_order(either):
    arms = ["build toy.so 0 1", "build toy.so 0 1", "arm 0 encaps 4 9 2 0", "arm 1 decaps 1 9 2 0"]
    orders = []
    for seed in (1, 1, 2, 3, 4):
        assert "done" in ask(either, paired(f"seed {seed}", "idle_samples 5", *arms))
        samples = first_takes(either)
        orders.append(tuple(samples["arm"]))
        for arm in (0, 1):
            assert list(samples["input"][samples["arm"] == arm]) == [0, 3, 6, 1, 4, 7, 2, 5, 8]
        assert (samples["arm"] == NO_ARM).sum() == 5
        assert samples["ticks"][samples["arm"] != NO_ARM].all()
        assert samples["latency_before"].all() and samples["throughput_after"].all()
    assert orders[0] == orders[1] and len(set(orders)) > 1


def test_it_waits_for_quiet_no_longer_than_its_patience_and_then_samples(either):
    never = ["quiet_ppm 1", "patience_ms 80", "build toy.so 0 1", "arm 0 keygen 1 9 0 0"]
    assert int(ask(either, paired(*never))["waited_ns"]) >= 80e6
    assert len(first_takes(either)) == 9


NEVER_QUIET = ["quiet_ppm 1", "build toy.so 0 1", "arm 0 keygen 1 9 0 0"]


@pytest.mark.parametrize("asked", [["look_ms 3"], ["patience_ms 5", "may_give_up 1"]])
def test_it_can_leave_a_core_that_is_not_quiet_without_sampling(either, asked):
    report = ask(either, paired(*NEVER_QUIET, *asked))
    assert (report["complete"], report["quiet_ns"]) == ("0", "0") and int(report["watched_ns"]) > 0
    assert len(np.fromfile(either / "samples", SAMPLE)) == 0


@pytest.mark.parametrize("varies", [0, 1])
def test_a_sample_that_fails_the_probes_is_taken_again(built, varies):
    """No two probes of a fine clock agree for long, and here they must agree exactly."""
    asked = ["quiet_ppm 1000000000", "drift_ppm 0", "patience_ms 1000", "retakes 500"]
    arm = ["probe_loops 5000", "spare_inputs 3", "build toy.so 0 1", "arm 0 keygen 1 9 0 0"]
    assert ask(built, paired(*asked, *arm, f"varies {varies}"))["complete"] == "1"
    inputs = list(first_takes(built)["input"])
    if varies:  # on the same input, after the others of its visit
        assert 9 < len(inputs) <= 509 and set(inputs) == set(range(9)) and inputs[:3] == [0, 3, 6]
    else:  # never on an input that it has met
        assert sorted(inputs) == list(range(12))


@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps"])
def test_a_census_has_the_arms_inputs_evenly_among_others(either, operation):
    ask(either, paired("varies 1", "build toy.so 0 1", f"arm 0 {operation} 1 9 1 0 0 4"))
    samples = np.fromfile(either / "samples", SAMPLE)
    census, timed = (samples[samples["role"] == role] for role in (Role.CENSUS, Role.PLAIN))
    assert len(census) == 36 and census["ticks"].all() and census["latency_after"].all()
    assert list(census["input"][3::4]) == sorted(timed["input"]) == list(range(9))
    assert len(set(census["input"])) == 10
    assert samples["multiply_sixteenths"].all()  # the kind of core is checked around each


def test_a_process_makes_only_the_keys_that_are_not_kept(built):
    def kept(count):
        asked = [f"kept_keys {count}", f"seed {count}", "warm_entries 1", "build toy.so 0 1 key"]
        ask(built, paired(*asked, "arm 0 encaps 1 9 1 0"))
        return {file.name: file.read_bytes() for file in built.glob("key.*")}

    first, second = kept(5), kept(6)
    assert len(first) == 5 and first.items() < second.items()
    assert len(set(second.values())) == 6


def test_the_check_of_the_probes_tries_each_arm_and_its_own_code(either):
    request = paired(
        "task probe_check", "probe_discards 2", "build toy.so 0 1", "arm 0 decaps 1 1 1 0"
    )
    assert "done" in ask(either, request)
    trials = np.fromfile(either / "samples", SAMPLE)
    assert list(trials["arm"]) == [0, NO_ARM] * 3
    assert all(trials[probe].all() for probe in PROBES)


def test_a_long_sample_is_probed_inside(built):
    request = "task paired\nclock monotonic\nprobe_loops 50\nbuild slow.so 0 1\n"
    ask(built, request + "arm 0 encaps 8 1 0 1000\narm 0 decaps 1 1 0 0\n")
    samples = np.sort(np.fromfile(built / "samples", SAMPLE), order="arm")
    assert [bool(inside) for inside in samples["latency_inside"]] == [True, False]


def test_the_watch_for_interrupts_sees_the_time_that_another_process_takes(built):
    cpu = str(min(os.sched_getaffinity(0)))
    request = "task paired\nclock monotonic\nbuild slow.so 0 1\narm 0 encaps 8 9 0 0 1\narm 0 decaps 1 1 0 0\n"
    with subprocess.Popen(
        ["taskset", "-c", cpu, "timeout", "60", "sh", "-c", "while :; do :; done"]
    ) as rival:
        ask(built, request, ["taskset", "-c", cpu])
        rival.terminate()
    samples = np.sort(first_takes(built), order="arm")
    assert (
        200_000 < samples["interrupt_ppm"][:9].max() <= 1_000_000
        and samples["interrupt_ppm"][9] == 0
    )


def test_a_perf_event_counts_beside_the_clock(built):
    report = ask(built, paired("counter task-clock", "build toy.so 0 1", "arm 0 keygen 64 9 1 0"))
    if "does not open" in report.get("error", ""):
        pytest.skip("this kernel allows no perf_event")
    assert float(report["counter_overhead"]) > 0
    assert np.fromfile(built / "samples", SAMPLE)["counted"].all()


def test_sequential_takes_no_probes(either):
    ask(either, "task sequential\nclock monotonic\nbuild toy.so 0 1\narm 0 decaps 5 40 3 0\n")
    samples = np.fromfile(either / "samples", SAMPLE)
    assert len(samples) == 40 and samples["ticks"].all() and not samples["latency_before"].any()


def crew(build, workers, *lines):
    """On one CPU, where workers that do not wait for each other would finish in turn."""
    cpu = min(os.sched_getaffinity(0))
    lines = [f"build {build} 0 0", *lines, *[f"worker {cpu}"] * workers]
    return "task threads\nclock monotonic\npool_entries 2\n" + "".join(f"{n}\n" for n in lines)


@pytest.mark.parametrize("forked", [0, 1])
@pytest.mark.parametrize("filler", [0, 1])
def test_workers_keep_up_their_load_until_the_last_has_finished(built, forked, filler):
    arms = [f"arm 0 {name} 20 4 3 0" for name in ("keygen", "encaps", "decaps")]
    assert "done" in ask(built, crew("toy.so", 3, f"forked {forked}", f"filler {filler}", *arms))
    lines = [line.split() for line in (built / "report").read_text().splitlines()]
    shifts = np.array([line[1:] for line in lines if line[0] == "worker"], dtype=np.int64)
    _, _, finished, stopped, _, calls = shifts.T
    if filler:
        assert stopped.min() >= finished.max() and calls.min() >= 3 * 83
    else:
        assert list(calls) == [3 * 83] * 3
    samples = np.fromfile(built / "samples", SAMPLE)
    assert list(samples["input"]) == [0] * 12 + [1] * 12 + [2] * 12 and samples["ticks"].all()
    assert list(samples["arm"][:12]) == [0] * 4 + [1] * 4 + [2] * 4


@pytest.mark.parametrize("forked", [0, 1])
def test_every_worker_checks_its_secrets(built, forked):
    compile_toy("gcc", built, "wrong.so", "-DFAULT_WRONG")
    report = ask(built, crew("wrong.so", 3, f"forked {forked}", "filler 1", "arm 0 decaps 9 2 0 0"))
    assert report == {"wrong": "decaps does not give back what encaps put in"}


def test_only_static_data_that_changes_is_reported(built):
    compile_toy("gcc", built, "counting.so", *SANITISED, "-DFAULT_WRONG")
    request = "task statics\nclock monotonic\nrounds 4\nbuild {} 0 0\n"
    assert "changed" not in ask(built, request.format("toy.so"))
    changed = tuple(map(int, ask(built, request.format("counting.so"))["changed"].split()))
    assert symbols_at(built / "counting.so", [changed]) == ["calls in toy.c"]


@pytest.mark.parametrize(
    ("request_text", "error"),
    [
        ("task calibrate\nclock sundial\n", "the clock sundial does not open here"),
        ("task dance\nclock monotonic\n", "there is no task dance"),
        ("task gate\nseed many\n", "line 2 of the request is wrong"),
    ],
)
def test_a_bad_request_is_an_error_and_never_a_number(either, request_text, error):
    assert ask(either, request_text) == {"error": error}


def test_it_says_where_it_ran(either):
    cpu = str(min(os.sched_getaffinity(0)))
    report = ask(either, "task calibrate\nclock monotonic\n", ["taskset", "-c", cpu])
    assert report["cpu"] == report["allowed"] == cpu


def test_on_aarch64_it_reads_the_generic_timer(emulated):
    request = paired(
        "clock cntvct", "probe_loops 2000", "build toy.so 0 1", "arm 0 decaps 64 9 1 0"
    )
    assert "done" in ask(emulated, request)
    assert np.fromfile(emulated / "samples", SAMPLE)["ticks"].all()
    for request in (
        crew("toy.so", 3, "clock cntvct", "filler 1", "arm 0 decaps 64 2 1 0"),
        "task statics\nclock cntvct\nrounds 9\nbuild toy.so 0 0\n",
    ):
        report = ask(emulated, request)
        assert "done" in report and "changed" not in report


def test_the_benchmarks_c_has_no_warnings(tmp_path):
    (tmp_path / "binding.h").write_text("")
    files = sorted((ROOT / "benchmarks").glob("*/*.c"))
    search = [f"-I{folder}" for folder in (tmp_path, ADAPTER, HARNESS)]
    command = ["gcc", "-O2", *STRICT, "-fsyntax-only", "-DSCALE=1", *search, *files]
    assert len(files) == 4 and subprocess.run(command).returncode == 0


@pytest.mark.parametrize("compiler", ["gcc", "aarch64-linux-gnu-gcc"])
def test_the_self_tests_chains_assemble_without_warnings(tmp_path, compiler):
    need(shutil.which(compiler), f"needs {compiler}")
    (tmp_path / "binding.h").write_text("")
    add_chains(tmp_path, [10, 3000, 3_000_000_000])
    files = sorted((tmp_path / "chains").glob("*.c"))
    command = [compiler, "-O2", *STRICT, "-c", f"-I{tmp_path}", f"-I{ADAPTER}", *files]
    assert len(files) == 2 and subprocess.run(command, cwd=tmp_path).returncode == 0


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Without ASan, which must be the first library to be loaded."""
    folder = compile_all(tmp_path_factory.mktemp("plain"), "gcc", [])
    command = ["gcc", *STRICT, "-shared", "-fPIC", HERE / "freeze.c", "-o", folder / "freeze.so"]
    subprocess.run(command, check=True)
    return folder


@pytest.mark.parametrize("reads", [50, 10**15])
@pytest.mark.parametrize(
    ("task", "arm", "first"),
    [("sequential", "1 9999 0 0", 5000), ("paired", "1 99999 0 0", 500_000)],
)
def test_a_clock_that_freezes_in_the_middle_is_an_error_that_names_it(
    plain, task, arm, first, reads
):
    request = paired(f"task {task}", "build toy.so 0 1", f"arm 0 encaps {arm}")
    frozen = ["env", "LD_PRELOAD=./freeze.so", f"FREEZE_AT={first}"]
    assert "done" in ask(plain, request, [*frozen, "FREEZE_FOR=0"])
    report = ask(plain, request, [*frozen, f"FREEZE_FOR={reads}"])
    assert report["error"] == "the clock monotonic stalls"


def test_a_wait_on_a_frozen_clock_ends_too(plain):
    frozen = ["env", "LD_PRELOAD=./freeze.so", "FREEZE_AT=1000", f"FREEZE_FOR={10**15}"]
    request = paired("build toy.so 0 1", "arm 0 encaps 1 9 1 0")
    assert ask(plain, request, frozen)["error"] == "the clock monotonic stalls"
