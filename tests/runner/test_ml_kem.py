"""The default study's twelve real builds, in the real image."""

import ctypes
import json
from pathlib import Path

import pytest

from pqcycles.util.files import sha256_file
from pqcycles.util.places import cache_folder
from support.project import SHARED, Project, needs_shared

pytestmark = pytest.mark.slow

SCHEMES = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]
VARIANTS = ["refo0", "refnv", "ref", "avx2"]
HAS_AVX2 = " avx2 " in Path("/proc/cpuinfo").read_text()


class Exchange(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("pk", "sk", "message", "sealed", "opened")] + [
        (name, ctypes.c_size_t) for name in ("message_bytes", "sealed_bytes", "opened_bytes")
    ]


Fill = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)
Step = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(Exchange))


class Scheme(ctypes.Structure):
    _fields_ = [
        ("kind", ctypes.c_int),
        *((name, ctypes.c_size_t) for name in ("pk", "sk", "sealed", "message")),
        ("use_random", ctypes.CFUNCTYPE(None, Fill)),
        *((name, Step) for name in ("keygen", "seal", "open")),
    ]

    def step(self, name, coins="", **inputs):
        sizes = {key: getattr(self, key) for key in ("pk", "sk", "message", "sealed")} | {
            "opened": 32
        }
        buffers = {
            k: ctypes.create_string_buffer(bytes.fromhex(inputs.get(k, "")), n)
            for k, n in sizes.items()
        }
        fill = Fill(lambda out, size: ctypes.memmove(out, bytes.fromhex(coins).ljust(size), size))
        self.use_random(fill)
        assert getattr(self, name)(Exchange(*map(ctypes.addressof, buffers.values()))) == 0
        return {key: buffer.raw.hex().upper() for key, buffer in buffers.items()}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("simd"))
    project.write(
        "study.yaml", {"schemes": SCHEMES, "compilers": "gcc-13.3.0", "jobs": 1, "budget": "2s"}
    )
    project.printed = project.run()
    return project


def test_all_twelve_pass_the_whole_gate_and_are_timed_in_the_image(study):
    builds = study.table("builds")
    assert [(row["scheme"], row["variant"]) for row in builds] == [
        (s, v) for s in SCHEMES for v in VARIANTS
    ]
    for row in builds if HAS_AVX2 else [row for row in builds if row["variant"] != "avx2"]:
        assert (row["status"], row["compiler_origin"]) == ("ok", "image")
        assert "13.3.0" in row["compiler_version"] and "-fPIC" in row["flags"]
        assert all(
            check in row["checks"]
            for check in ("tampering", "known answer", "known rejection", "inner", "same outputs")
        )
    assert len(study.table("summary")) == 3 * 13 * (4 + HAS_AVX2)
    assert all(job["container"].startswith("gcc-13.3.0 sha256:") for job in study.jobs())
    assert "keygen" in study.printed and str(study.out / "paper.pdf") in study.printed


def test_a_second_run_measures_nothing(study):
    before = study.raw_files()
    assert "nothing is left to measure" in study.run()
    assert study.raw_files() == before


def acvp_cases(name, scheme):
    groups = json.loads((SHARED / "vectors" / name / "internalProjection.json").read_text())[
        "testGroups"
    ]
    return [
        group | case
        for group in groups
        if group["parameterSet"] == scheme
        for case in group["tests"]
    ]


@needs_shared
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", SCHEMES)
def test_the_timed_binary_gives_nists_acvp_answers(study, name, variant):
    if variant == "avx2" and not HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    (row,) = (
        row for row in study.table("builds") if (row["scheme"], row["variant"]) == (name, variant)
    )
    finished = cache_folder().glob("builds/[!.]*/build.so")  # other workers may be building
    binary = next(path for path in finished if sha256_file(path) == row["sha256"])
    scheme = Scheme.in_dll(ctypes.CDLL(str(binary)), "pqc_scheme")
    keys, exchanges = (
        acvp_cases(f"ML-KEM-{kind}-FIPS203", name) for kind in ("keyGen", "encapDecap")
    )
    assert (len(keys), len(exchanges)) == (25, 35)
    for case in keys:
        made = scheme.step("keygen", case["d"] + case["z"])
        assert (made["pk"], made["sk"]) == (case["ek"], case["dk"])
    for case in exchanges:
        if case["function"] == "encapsulation":
            made = scheme.step("seal", case["m"], pk=case["ek"])
            assert (made["sealed"], made["message"]) == (case["c"], case["k"])
        assert scheme.step("open", sk=case["dk"], sealed=case["c"])["opened"] == case["k"]
