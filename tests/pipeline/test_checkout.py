"""A source that is a git checkout, and that has no known answers."""

import json
import subprocess

import pytest

from pqcycles.exchange.artifact.anonymous import Anonymiser
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.planning.planner import plan_study_file

pytestmark = pytest.mark.slow
MARKED = "Toy\N{NO-BREAK SPACE}§"


def git(project, *words):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *words]
    return subprocess.check_output(command, cwd=project.path, text=True).strip()


def commit(project, what="toy"):
    git(project, "init", "-q")
    git(project, "add", what)
    git(project, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(project, "rev-parse", "HEAD")


def test_only_changes_to_the_source_count_and_the_repository_is_not_written(project):
    def state():
        (source,) = plan_study_file(Catalogue(project.path), project.study()).run.sources
        return source.commit, source.modified

    assert state() == (None, None)
    commit(project, "kems")
    assert state() == (None, None)
    head = commit(project)
    project.write("toy/notes.log", "x")
    project.write("elsewhere.c", "x")
    (project.path / "toy/toy.c").touch()
    index = (project.path / ".git/index").read_bytes()
    assert state() == (head, False)
    assert (project.path / ".git/index").read_bytes() == index
    project.write("toy/new.h", "")
    assert state() == (head, True)
    head = commit(project)
    project.write("toy/new.h", "\n")
    assert state() == (head, True)


def test_a_run_shows_the_commit_and_the_mark_and_outlives_a_new_commit(project):
    commit(project)
    project.study()
    assert "§ held to no known answer" in " ".join(project.run().split())  # it may wrap
    assert {row["outside_answer"] for row in project.table("builds")} == {"false"}
    assert MARKED in (project.out / "tables/summary.md").read_text()
    assert r"Toy~\S{}" in (project.out / "tables/summary.tex").read_text()

    raw, head = project.raw_files(), commit(project)
    project.run()
    assert project.raw_files() == raw
    assert json.loads((project.out / "run.json").read_text())["sources"][0]["commit"] == head
    page = (project.out / "report.html").read_text()
    assert head in page and MARKED in page

    copy = project.path / "copy"
    Anonymiser(RunFolder(project.out)).copy_to(RunFolder(copy))
    files = [path for path in copy.rglob("*") if path.is_file()]
    assert files and not any(head.encode() in path.read_bytes() for path in files)
