"""A real run of each released format opens, whole. The folders under tests/data never change."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from pqcycles.model.runfolder.records import FORMAT

pytestmark = pytest.mark.slow

DATA = Path(__file__).parents[1] / "data"
REFERENCE = Path(__file__).parents[2] / "results" / "reference"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_run_gives_its_tables_and_paper(project, version):
    shutil.copytree(DATA / f"format-{version}", project.out)
    before = project.raw_files()
    project.call("report", project.out)
    then = pd.read_csv(DATA / f"format-{version}.summary.csv")
    now = pd.read_csv(project.out / "tables" / "summary.csv")
    assert set(then.columns) <= set(now.columns)
    exact = ["machine", "scheme", "operation", "variant", "compiler", "unit", "samples_taken"]
    assert now[exact].equals(then[exact])
    assert now["median"].to_numpy() == pytest.approx(then["median"].to_numpy(), rel=0.005)
    assert (project.out / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert project.raw_files() == before


def test_the_reference_run_gives_every_figure_and_names_no_machine(project):
    stored = ("run.json", "builds", "inputs", "raw")
    shutil.copytree(
        REFERENCE,
        project.out,
        ignore=lambda folder, names: set(names) - set(stored) if Path(folder) == REFERENCE else (),
    )
    before = project.raw_files()
    project.call("report", project.out)
    summary = pd.read_csv(project.out / "tables" / "summary.csv")
    assert set(summary["machine"]) == {"machine1"}
    arms = summary[summary["variant"] != "control"]
    assert len(arms) == 3 * 4 * 13
    assert (arms["ci_low"] < arms["median"]).all()
    claims = pd.read_csv(project.out / "tables" / "claims.csv")
    assert set(claims.loc[claims["published"].isna(), "verdict"]) == {"holds"}
    figures = {path.name.split(".")[0] for path in (project.out / "figures").glob("*.pdf")}
    assert figures >= {
        "distributions",
        "stages",
        "speedup",
        "cliffs-delta",
        "per-polynomial",
        "end-to-end",
        "published",
        "diagnostics",
    }
    assert (project.out / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert project.raw_files() == before
