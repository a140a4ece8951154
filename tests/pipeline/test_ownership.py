"""No command writes over what belongs to another study, another command or the user."""

import shutil
from pathlib import Path

import pytest

from pqcycles.exchange.artifact.archive import write_archive
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import default_folder
from pqcycles.model.runfolder.ownership import (
    Claimant,
    require_own_file,
    require_own_folder,
    require_own_run,
)
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT
from support.project import QUICK


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def stored_run(path, name):
    """As the first release left it."""
    folder = RunFolder(shutil.copytree(ROOT / "tests/data/format-1", path))
    run = folder.record()
    study = run.study.model_copy(update={"name": name})
    run.model_copy(update={"study": study}).save(folder.record_file)
    return folder


@pytest.fixture
def owned(project):
    file = project.write("work/a/study.yaml", "schemes: [Toy]\n")
    folder = stored_run(project.path / "work/results/study", "study")
    Claimant("study", file).record(folder)
    project.write("work/results/study/inputs/study.yaml", file.read_text())
    return folder, file


def test_a_run_is_refused_onto_another_studys(project):
    stored_run(project.out, "first")
    before = contents(project.out)
    project.study(name="First")
    printed = " ".join(project.run(status=2).split())
    assert "belongs to the study `first`" in printed and "--out" in printed
    assert contents(project.out) == before
    require_own_run(RunFolder(project.out), Claimant("first", project.path / "study.yaml"))


def test_two_files_of_one_name_are_two_studies(project, owned):
    folder, file = owned
    for other in (project.write("work/b/study.yaml", file.read_text()), None):
        with pytest.raises(BadInput, match=r"a/study\.yaml"):
            require_own_run(folder, Claimant("study", other))


def test_a_study_may_be_edited_and_its_folder_copied_or_moved(project, owned):
    folder, file = owned
    file.write_text("name: new\nschemes: [Other]\n")
    require_own_run(folder, Claimant("new", file))
    for move, place in ((shutil.copytree, "copy"), (shutil.move, "moved")):
        there = Path(move(project.path / "work", project.path / place))
        require_own_run(RunFolder(there / "results/study"), Claimant("new", there / "a/study.yaml"))


def test_a_studys_file_may_be_moved_or_renamed(project, owned):
    folder, file = owned
    renamed = file.rename(project.path / "renamed.yaml")
    require_own_run(folder, Claimant("renamed", renamed))
    renamed.write_text("schemes: [Other]\n")
    require_own_run(folder, Claimant("study", renamed))
    with pytest.raises(BadInput, match="belongs to the study `study`"):
        require_own_run(folder, Claimant("renamed", renamed))


@pytest.mark.slow
def test_a_run_leaves_its_owner_for_plain_snakemake_too(site):
    site.study(variants=["ref"], layouts=1)
    site.call("run", "study.yaml", "--", "--until", "describe")
    before = contents(site.path / "results")
    other = site.write("other/study.yaml", QUICK)
    printed = site.snakemake("--configfile", other, "--cores", "1", status=2)
    assert "belongs to the study `study`" in printed
    assert contents(site.path / "results") == before


def test_default_folders_keep_every_script():
    names = {"研究": "研究", "опыт 1": "опыт_1", "../a b+": "_a_bplus", "..": "study"}
    assert {name: default_folder(name).name for name in names} == names
    assert len(default_folder("研" * 100).name.encode()) <= 160


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *(
            ("run", n)
            for n in ("provenance.json", "run.json", "raw/a", "builds/a", "logs/paper.log")
        ),
        *(("comparison", n) for n in ("comparison.md", "tables/ratios.csv")),
        ("gate", "gate.csv"),
    ],
)
def test_a_users_own_files_are_not_overwritten(project, kind, name):
    project.write("out/logs/slurm-1.out", "mine")
    project.write("out/.work/notes", "mine")
    require_own_folder(project.out, kind)
    project.write(f"out/{name}", "mine")
    with pytest.raises(BadInput, match=f"would overwrite its {name.partition('/')[0]}"):
        require_own_folder(project.out, kind)


def test_an_import_leaves_a_users_provenance(project):
    project.write("out/provenance.json", "{}")
    project.write("times.csv", "scheme,operation,median_ns\nML-KEM-768,keygen,100\n")
    before = contents(project.out)
    assert "provenance.json" in project.call("import", "times.csv", "--out", "out", status=2)
    assert contents(project.out) == before


def test_nothing_is_written_into_a_runs_record(owned):
    folder, _ = owned
    with pytest.raises(BadInput, match="own record"):
        require_own_folder(folder.raw / "more", "comparison")
    with pytest.raises(BadInput, match="own record"):
        require_own_file(folder.provenance_file, "export")


def test_a_file_replaces_only_one_of_its_kind(project):
    archive = project.path / "toy.tar.gz"
    write_archive(archive, "toy", {"ARTIFACT.md": ROOT / "README.md"})
    require_own_file(archive, "archive")
    write_archive(archive, "toy", {"toy.c": project.path / "toy/toy.c"})
    for file, kind in ((archive, "archive"), (project.study(), "export")):
        with pytest.raises(BadInput, match="would be lost"):
            require_own_file(file, kind)
