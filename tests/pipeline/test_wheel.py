"""Installed as a package, it runs in any folder."""

import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing

import pytest
import yaml

from pqcycles.util.places import ROOT
from pqcycles.version import VERSION
from support.latex import printed, typeset
from support.project import ONLY_MEASURE, python_path
from support.runs import Site

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", target, ROOT], check=True)
    [wheel] = target.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", target / "lib", wheel], check=True)
    return target / "lib"


@pytest.fixture
def user(installed, tmp_path):
    """In an empty folder."""
    with closing(Site(tmp_path)) as site:
        for folder in list(tmp_path.iterdir()):
            shutil.rmtree(folder)
        site.environment["PYTHONPATH"] = python_path(installed)
        site.command = [sys.executable, installed / "bin/pqcycles"]
        site.out = tmp_path / "results/mine"
        yield site


def test_a_wheel_takes_an_author_from_an_empty_folder_to_their_own_paper(user, installed):
    assert "pqcycles run mine" in user.call("init")
    study = user.path / "config/studies/mine.yaml"
    study.write_text(study.read_text() + "jobs: 1\nbudget: 0.3s\ncompilers: host\n")
    user.call("run", "mine", *ONLY_MEASURE)
    assert f"{installed}/pqcycles/data/profiles" in (user.out / "logs/snakemake.log").read_text()

    raw = user.raw_files()
    study.write_text(study.read_text().replace("# labels", "labels"))
    assert "nothing is left to measure" in user.call("run", "mine")
    assert user.table("builds")[0]["status"] == "ok"
    assert b"Baseline" in (user.out / "report.html").read_bytes()
    user.call("report", user.out, "--preset", "lncs", "--format", "pdf")
    assert user.raw_files() == raw != {} and not list(user.out.glob("figures/*.png"))

    typeset(article := user.path / "article.tex")
    [row] = [
        r for r in user.table("summary") if (r["operation"], r["variant"]) == ("encaps", "ref")
    ]
    # On a busy host so short a run may have no quiet sample, and gives an upper bound.
    text = printed(article)
    assert (quoted := re.search(r"encapsulates in (≤?) ?([\d,]+)", text)), text
    assert bool(quoted[1]) == (row["upper_bound"] == "true")
    assert int(quoted[2].replace(",", "")) == pytest.approx(float(row["median"]), abs=1)
    assert "Baseline" in text


def test_init_overwrites_nothing(user):
    own = user.write("a b/README.md", "mine")
    assert "cd 'a b' && " in user.call("init", "a b")
    assert own.read_text() == "mine" and (user.path / "a b/.gitignore").is_file()
    assert "Created" not in user.call("init", "a b")
    assert "not writable" in user.call("init", own, status=2)


def test_the_citation_is_of_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (citation["version"], citation["license"]) == (VERSION, project["license"])
    assert citation["authors"][0]["name"] in (ROOT / "LICENSE").read_text()
