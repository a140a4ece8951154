"""Whole runs of toy schemes, with two compilers and with code for another architecture."""

import shutil

import pytest

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.samples import read_samples
from pqcycles.results.analyse import analyse
from support.project import ONLY_MEASURE, ONLY_TABLES
from support.runs import need

pytestmark = pytest.mark.slow


def test_gcc_and_clang_are_timed_in_one_process_and_compared(project):
    project.study(compilers=["gcc-13", "clang-17"], variants=["refnv", "ref"], operations="encaps")
    project.run(*ONLY_MEASURE)
    folder = RunFolder(project.out)
    [job], analysis = folder.jobs(), analyse(folder)
    in_each = read_samples(folder, job).groupby("process")["compiler"].agg(set)
    # On a busy host, some processes only look for a quiet core, and some end early.
    assert any({"gcc-13.3.0", "clang-17.0.6"} <= names for names in in_each)
    records = {build.compiler.name: build.compiler for build in analysis.builds.values()}
    assert "clang version 17.0.6" in records["clang-17.0.6"].version
    assert len({record.image_sha256 for record in records.values()}) == 2
    compared = analysis.tables["compilers"][["variant", "baseline_compiler", "compiler"]]
    assert compared.to_numpy().tolist() == [
        [variant, "gcc-13.3.0", "clang-17.0.6"] for variant in ("refnv", "ref")
    ]


@pytest.fixture
def crossing(project):
    found = shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")
    need(found, "needs gcc-aarch64-linux-gnu and qemu-user")
    return project


def test_emulated_builds_are_gated_as_strictly_and_never_timed(crossing):
    faults = {"WRONG": "wrong", "CRASH": "crashed", "HANG": "timeout", "OTHER_KEYS": "wrong"}
    variants = {
        name: {"flags": f"-O1 -DFAULT_{name}", "architecture": "aarch64"} for name in faults
    }
    variants["sme9"] = {"flags": "-O1", "architecture": "aarch64", "requires": "sme9"}
    crossing.write("config/variants.yaml", {"variants": variants})
    crossing.study(variants=["ref", *variants, "refsve"], timeout="5s")
    crossing.run(*ONLY_TABLES)

    builds = {row["variant"]: row for row in crossing.table("builds")}
    statuses = {name: row["status"] for name, row in builds.items()}
    assert statuses == faults | {"ref": "ok", "refsve": "ok", "sme9": "unsupported"}
    facts = [[builds[v][key] for key in ("architecture", "emulated")] for v in ("ref", "refsve")]
    assert facts == [["x86_64", "false"], ["aarch64", "true"]]
    assert "emulation" in builds["refsve"]["reason"]
    for name in ("summary", "speedups", "rankings", "memory"):
        assert {row["variant"] for row in crossing.table(name)} <= {"ref", "control"}
    folder = RunFolder(crossing.out)
    [job] = folder.jobs()
    assert job.control == job.builds[0].key and "qemu-aarch64 version" in job.builds[-1].emulator
    assert set(read_samples(folder, job)["compiler"].dropna()) <= {"host", ""}
    assert "-O3 SVE" in (crossing.out / "tables/emulated.md").read_text()


def test_with_only_emulated_builds_nothing_is_timed_and_the_gate_still_serves(crossing):
    crossing.study(variants=["refneon"])
    assert "1 of 1 builds passed" in crossing.call("gate", "study.yaml", "--out", "gated")
    crossing.run(*ONLY_MEASURE)
    [job] = crossing.jobs()
    assert (job["ended_by"], job["files"], job["builds"][0]["status"]) == (
        "nothing to time",
        {},
        "ok",
    )
