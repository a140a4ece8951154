"""Plain Snakemake and `pqcycles run` are two ways to the same run."""

import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from pqcycles.pipeline.wildcards import Slugs
from pqcycles.util.places import ROOT
from support.runs import ODD, SNAKEMAKE, finish

pytestmark = pytest.mark.slow


def test_plain_snakemake_makes_a_run_that_pqcycles_finds_complete(site):
    site.study()
    site.out = site.path / ODD
    options = ("--cores", "2", "--config", f"out={ODD}")
    assert "rule measure:" in site.snakemake("-n", *options)
    graph = site.snakemake(*options, "--dag")
    assert all(rule in graph for rule in ("digraph", "build", "measure", "tables", "paper"))
    assert not site.jobs()

    site.snakemake(*options)
    assert {row["status"] for row in site.table("builds")} == {"ok"}
    paper = (site.out / "paper.pdf").stat().st_mtime_ns
    assert "Nothing to be done" in site.snakemake(*options)
    site.snakemake(*options, "--report", site.path / "workflow.html")
    page = (site.path / "workflow.html").read_text()
    assert all(name in page for name in ("summary.csv", "paper.pdf", "report.html"))
    captions = json.loads((site.out / "figures/captions.json").read_text())
    assert len(captions) >= 3
    for name, caption in captions.items():
        assert f"{name}.svg" in page and re.split("['&]", caption)[0][:40] in page

    assert "nothing is left to measure" in site.run()
    assert not (site.out / "logs/snakemake.log").exists()  # it did not even start Snakemake
    assert len(site.jobs()) == 1 and (site.out / "paper.pdf").stat().st_mtime_ns == paper


def test_a_dry_run_and_the_graph_use_the_studys_words(site):
    site.add_toy("Toy+")
    site.study(schemes=["Toy", "Toy+"])
    for option, shown in (("-n", "{}={}"), ("--dag", "{}: {}")):
        printed = site.snakemake("--cores", "1", option)
        wildcards = {"scheme": "Toyplus", "compiler": "host", "source": "toy", "node": "here"}
        assert all(shown.format(*pair) in printed for pair in wildcards.items())
        jobs = printed[printed.index("Job stats" if option == "-n" else "digraph") :]
        assert not re.search("[0-9a-f]{16}", jobs)


@given(st.lists(st.text("aA+_2 ./$'-é", max_size=4), unique=True))
def test_wildcard_values_are_safe_and_distinct(names):
    slugs = Slugs({name: name for name in names})
    assert [slugs.key[slugs.of[name]] for name in names] == names
    assert all(re.fullmatch(r"[A-Za-z0-9][\w.-]*", value, re.ASCII) for value in slugs.key)
    assert all(slugs.of[name] == name for name in names if re.fullmatch("[aA](_?2)?", name))


def test_every_rule_is_documented_and_has_a_log():
    text = "".join(f.read_text() for f in [ROOT / "Snakefile", *ROOT.glob("workflow/rules/*.smk")])
    rules = re.findall(r"^rule \w+:\n((?:    .*\n)+)", text, re.MULTILINE)
    assert len(rules) >= 10 and all(rule.startswith('    """') for rule in rules)
    assert all("log:" in rule and ("{log}" in rule) == ("shell:" in rule) for rule in rules)


def test_tables_figures_and_paper_are_made_one_by_one_and_only_when_stale(site):
    def written():
        files = [*site.out.glob("tables/*"), *site.out.glob("figures/*"), *site.out.glob("[!.]*.*")]
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}

    def rewritten_by(*arguments):
        before = written()
        site.run(*arguments)
        changed = (file for file, state in written().items() if before.get(file) != state)
        return {file.relative_to(site.out).parts[0] for file in changed}

    checkout = site.own_checkout()
    site.study()
    assert rewritten_by("--", "tables") == {"run.json", "tables"}
    assert rewritten_by("--", "figures") == {"figures"}
    paper = {"paper.pdf", "report.html", "provenance.json"}
    assert rewritten_by("--", "report") == paper

    template = checkout / "paper/main.typ"
    template.write_text(template.read_text() + "\nA closing remark.\n")
    assert rewritten_by() == paper
    assert "A closing remark." in PdfReader(site.out / "paper.pdf").pages[-1].extract_text()

    by_rules = {file: content for file, (content, _) in written().items()}
    site.call("report", site.out)
    assert by_rules == {file: content for file, (content, _) in written().items()}


def test_plain_snakemake_refuses_a_mistake_without_a_traceback(site):
    site.study(schemes=["Toi"])
    assert "Toy" in site.snakemake("--cores", "1", status=2)


def test_snakemakes_own_complaint_is_shown(site):
    site.study()
    assert "--no-such-option" in site.run("--", "--no-such-option", status=1)


def test_two_thousand_builds_are_planned_as_one_job_per_scheme(site):
    names = [f"Toy-{number}" for number in range(1000)]
    manifest = site.path / "kems/toy.yaml"
    sets = "".join(f"  {name}: {{level: 1}}\n" for name in names)
    manifest.write_text(manifest.read_text() + sets)
    site.study(schemes=names)
    printed = site.run("--", "-n", "--quiet", "rules")

    assert "2,000 builds" in printed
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
