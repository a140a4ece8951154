"""A build follows every file that it read, and none that pqcycles wrote."""

import shutil
import subprocess

import pytest

from pqcycles.build.compile import compile_build
from pqcycles.build.dependencies import may_be_outdated
from pqcycles.build.dependency_lists import linked_files, prerequisites
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.sources.identify import folder_digest
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.exchange.artifact.archive import write_archive
from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file
from pqcycles.util.places import ROOT
from support.libraries import BY_CMAKE, BY_MAKE, write_projects

OUTSIDE = "far away"


def build(project, compiler="host"):
    study = project.study(variants=["ref"], layouts=1, compilers=[compiler])
    plan = plan_study_file(Catalogue(project.path), study)
    [entry] = plan.run.builds
    recipe = plan.recipes[entry.key]
    toolchain = provide_toolchain(plan.toolchains[recipe.toolchain])
    return compile_build(entry, recipe, fetch_source(plan.sources[recipe.source]), toolchain)


def prepend(file, text):
    file.write_text(text + "\n" + file.read_text())


def require_rebuilt(project, edit):
    before = build(project)
    assert before.record.status == "ok", before.record.log
    assert not may_be_outdated(before.record) and build(project).binary == before.binary
    edit()
    assert may_be_outdated(before.record)
    after = build(project)
    assert after.record.sha256 != before.record.sha256
    return before, after


def test_a_header_outside_the_source_counts(project):
    header = project.write(f"{OUTSIDE}/work.h", "#define TOY_WORK 100\n")
    project.write("toy/unread.h", "")
    prepend(project.path / "toy/toy.c", f'#include "{header}"')
    before, after = require_rebuilt(project, lambda: header.write_text("#error edited\n"))
    assert after.record.status == "build-failed" and "edited" in after.record.reason
    assert may_be_outdated(after.record)
    assert before.record.source_files == ["api.h", "toy.c"]
    assert str(project.path) not in before.record.model_dump_json()
    header.write_text("#define TOY_WORK 100\n")
    assert build(project).binary == before.binary


def test_a_search_path_in_the_environment_counts(project, monkeypatch):
    for name, work in (("one", 100), ("two", 200)):
        project.write(f"{name}/work.h", f"#define TOY_WORK {work}\n")
    prepend(project.path / "toy/toy.c", f"#include <work.h> /* {project.path} */")
    monkeypatch.setenv("CPATH", str(project.path / "one"))
    require_rebuilt(project, lambda: monkeypatch.setenv("CPATH", str(project.path / "two")))


def test_what_the_assembler_includes_counts(project):
    table = project.write(f"{OUTSIDE}/table.bin", "one")
    project.write("toy/table.inc", f'.incbin "{table}"\n')
    project.write("toy/table.s", '.section .rodata\n.include "table.inc"\n')
    project.add_toy("Toy", files=["toy.c", "table.s"])
    before, _ = require_rebuilt(project, lambda: table.write_text("two"))
    assert before.record.source_files == ["api.h", "table.inc", "table.s", "toy.c"]


@pytest.mark.parametrize(
    "command",
    ["gcc -fPIC -c work.c && ar rc libwork.a work.o", "gcc -fPIC -shared work.c -o libwork.so"],
)
def test_a_linked_library_counts(project, command):
    def make(work):
        project.write("lib/work.c", f"int work_wanted(void) {{ return {work}; }}\n")
        subprocess.run(command, shell=True, cwd=folder, check=True)

    folder = project.path / "lib"
    make(100)
    prepend(project.path / "toy/toy.c", "int work_wanted(void);\n#define TOY_WORK work_wanted()")
    project.add_toy("Toy", libraries=["work"], flags=[f"-L{folder}", f"-Wl,-rpath,{folder}"])
    _, after = require_rebuilt(project, lambda: make(200))
    assert bool(after.record.shared_code) == ("-shared" in command)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "file", "line", "text"),
    [
        (BY_MAKE, "toy.c", '#include "{}"', "#define TOY_WORK {}"),
        (BY_MAKE, "Makefile", "include {}", "MORE = -DTOY_WORK={}"),
        (BY_CMAKE, "toy.c", '#include "{}"', "#define TOY_WORK {}"),
        (BY_CMAKE, "CMakeLists.txt", "include({})", "add_definitions(-DTOY_WORK={})"),
    ],
)
def test_what_a_projects_own_build_reads_counts(project, system, file, line, text):
    write_projects(project)
    project.write("toy/private.txt", "no build reads this")
    outside = project.write("outside/settings", text.format(100) + "\n")
    prepend(project.path / "toy" / file, line.format(outside))
    project.add_toy("Toy", files=[], build=system)
    before, _ = require_rebuilt(project, lambda: outside.write_text(text.format(200) + "\n"))
    if (read := before.record.source_files) is not None:  # None on a noatime mount
        assert {"api.h", "toy.c", file} <= set(read) and "private.txt" not in read


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc-13", "clang-17"])
def test_a_build_in_an_image_lists_its_source_files(project, compiler):
    project.write("toy/table.bin", "one")
    prepend(project.path / "toy/toy.c", r'__asm__(".data\n.incbin \"src/table.bin\"\n.text");')
    record = build(project, compiler).record
    assert record.source_files == ["api.h", "table.bin", "toy.c"]
    assert not record.outside_files and not may_be_outdated(record)


@pytest.mark.slow
def test_a_run_follows_a_header_outside_the_source(site):
    header = site.write(f"{OUTSIDE}/work.h", "#define TOY_WORK 100\n")
    prepend(site.path / "toy/toy.c", f'#include "{header}"')
    site.study(variants=["ref"], layouts=1)
    site.measure()
    assert "Build" not in site.measure() and len(site.jobs()) == 1

    header.write_text("#error edited\n")
    site.measure()
    assert [job["builds"][0]["status"] for job in site.jobs()].count("build-failed") == 1

    header.write_text("#define TOY_WORK 100 /* the same code */\n")
    assert "nothing is left to measure" in site.measure()
    assert site.set_aside() == [("Toy", "the binary changed")]


def test_the_lists_of_compilers_and_linkers_are_read(project):
    rules = project.write("0.d", "0.o: a.c /b\\ c/d\\#$$.h \\\n e.h\ne.h:\n")
    assert prerequisites(rules) == ["a.c", "/b c/d#$.h", "e.h"]
    trace = project.write("trace", "0.o\n/a (b)/c.a(d.o)\n(/e.a)f.o\n-lm (/libm.so)\n")
    assert linked_files(trace) == ["0.o", "/a (b)/c.a", "/e.a", "/libm.so"]


@pytest.mark.parametrize("is_project", [False, True])
def test_our_own_files_are_no_change_of_source(project, monkeypatch, is_project):
    def digest():
        return folder_digest(project.path, is_project=is_project)

    before = digest()
    project.study()
    project.add_toy("Toy", "TOY_WORK=1")
    project.write("config/variants.yaml", {"mine": {"flags": ["-O1"]}})
    shutil.copytree(ROOT / "tests/data/format-1", project.path / "results/diff/runs/1")
    for name in ("tables/ratios.csv", "tables/notices.csv", "figures/comparison.svg"):
        project.write(f"results/diff/{name}", "")
    project.write(".snakemake/log/1.txt", "")
    monkeypatch.setenv("PQCYCLES_CACHE", str(project.write("cache/locks/any", "").parents[1]))
    for top in ("study", "研究"):
        write_archive(project.path / f"{top}.tar.gz", top, {"ARTIFACT.md": ROOT / "README.md"})
    project.write("gate.csv", "scheme,variant,compiler,status,reason\n")
    project.write("tables.json", '{\n "pqcycles": "1"}')
    assert digest() == before

    write_archive(project.path / "vectors.tar.gz", "vectors", {"a.rsp": ROOT / "README.md"})
    assert (with_archive := digest()) != before
    project.write("results/table.h", "")
    assert (with_header := digest()) != with_archive
    project.write("generator.yaml", {"schemes": [{"name": "Toy", "n": 256}]})
    assert (digest() != with_header) == is_project
