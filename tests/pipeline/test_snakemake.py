"""Plain Snakemake and `pqcycles run` are two ways to the same run."""

import json
import re

import yaml

from pqcycles.util.places import ROOT
from support.runs import ODD, SNAKEMAKE, finish


def test_plain_snakemake_makes_a_run_that_pqcycles_finds_complete(site):
    site.study()
    site.out = site.path / ODD
    options = ("--cores", "2", "--config", f"out={ODD}")
    assert "rule measure:" in site.snakemake("-n", *options)
    graph = site.snakemake(*options, "--dag")
    assert all(rule in graph for rule in ("digraph", "build", "measure", "report"))
    assert not site.jobs()

    site.snakemake(*options)
    assert {row["status"] for row in site.table("builds")} == {"ok"}
    paper = (site.out / "paper.pdf").stat().st_mtime_ns
    assert "Nothing to be done" in site.snakemake(*options)
    site.snakemake(*options, "--report", site.path / "workflow.html")
    exhibited = (site.path / "workflow.html").read_text()
    assert all(name in exhibited for name in ("summary.csv", "paper.pdf", "report.html"))
    captions = json.loads((site.out / "figures/captions.json").read_text())
    assert len(captions) >= 3
    for name, caption in captions.items():
        assert f"{name}.svg" in exhibited and re.split("['&]", caption)[0][:40] in exhibited

    assert "nothing is left to measure" in site.run()
    assert not (site.out / "logs/snakemake.log").exists()  # it did not even start Snakemake
    assert len(site.jobs()) == 1 and (site.out / "paper.pdf").stat().st_mtime_ns == paper


def test_plain_snakemake_refuses_a_mistake_without_a_traceback(site):
    site.study(schemes=["Toi"])
    assert "Toy" in site.snakemake("--cores", "1", status=2)


def test_snakemakes_own_complaint_is_shown(site):
    site.study()
    assert "--no-such-option" in site.run("--", "--no-such-option", status=1)


def test_two_thousand_builds_are_planned_as_a_job_a_scheme(site):
    names = [f"Toy-{number}" for number in range(1000)]
    manifest = site.path / "kems/toy.yaml"
    sets = "".join(f"  {name}: {{level: 1}}\n" for name in names)
    manifest.write_text(manifest.read_text() + sets)
    site.study(schemes=names)
    printed = site.run("--", "-n", "--quiet", "rules")

    assert "2000 builds" in printed
    assert re.search(r"^build +1000$", printed, re.MULTILINE)
    assert re.search(r"^measure +1$", printed, re.MULTILINE)


def test_the_workflow_catalogue_finds_what_it_looks_for(site):
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["report"] is True and (ROOT / "config/README.md").is_file()
    assert {"snakemake", "workflow"} <= set(
        re.findall(r"\w+", (ROOT / "README.md").read_text().lower())
    )
    flags = usage["mandatory-flags"]["flags"].split()
    assert (ROOT / flags[-1]).is_file()
    command = [*SNAKEMAKE[:-1], ROOT / "workflow/Snakefile"]
    dry_run = site.start(flags[0], ROOT / flags[-1], "--cores", "1", "-n", command=command)
    assert "rule measure:" in finish(dry_run, 0)
