"""The manual's links resolve, and its example of a feature works."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from pqcycles import features
from pqcycles.cli.commands.runs import report
from pqcycles.features import registry
from pqcycles.util.places import ROOT
from support.simulated import Noise, simulated_run

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*ROOT.glob("*.md"), *MANUAL, *(ROOT / "config").rglob("*.md")]
# Stored runs are left out, because they keep their inputs as they were.
SOURCE_FOLDERS = ".ci benchmarks config containers envs kems paper profiles sigs tests workflow"


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def relative_links(page: Path) -> list[str]:
    targets = re.findall(r'(?:\]\(|src=")([^)"\s]+)', prose(page))
    return [target for target in targets if "://" not in target]


def anchors(page: Path) -> set[str]:
    """Derives them from the headings in the way that GitHub does."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert [link for link in relative_links(page) if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link for link in relative_links(ROOT / "README.md")}
    assert set(MANUAL) - linked == set()


def test_every_page_that_the_source_names_exists():
    nested = (path for folder in SOURCE_FOLDERS.split() for path in (ROOT / folder).rglob("*"))
    named = {
        (str(path.relative_to(ROOT)), page)
        for path in (*ROOT.iterdir(), *nested)
        if path.is_file() and path.suffix != ".pyc" and ROOT / "tests/data" not in path.parents
        for page in re.findall(r"\bdocs/[\w/-]+\.\w+", path.read_text(errors="replace"))
    }
    assert named
    assert {(path, page) for path, page in named if not (ROOT / page).exists()} == set()


@pytest.fixture
def example_feature(tmp_path, monkeypatch):
    """Installs the feature that the architecture page describes, for one test."""
    page = (ROOT / "docs/explanation/architecture.md").read_text()
    for path, code in re.findall(r"```\w+\n\{?# (features/\S+)[^\n]*\n(.*?)```", page, re.S):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(code)
    ((name, following),) = re.findall(r'^\+ +"(\w+)",\n +"(\w+)",', page, re.M)
    names = list(registry.FEATURES)
    names.insert(names.index(following), name)
    monkeypatch.setattr(registry, "FEATURES", tuple(names))
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path / "features")])
    yield
    for module in [m for m in sys.modules if m.startswith(f"{features.__name__}.{name}")]:
        del sys.modules[module]


def test_the_example_feature_adds_its_tables_and_section(example_feature, tmp_path, monkeypatch):
    monkeypatch.setenv("PQCYCLES_CACHE", str(tmp_path / "cache"))
    truth = {"K": {"encaps": {"ref": 90_000}}}
    folder = simulated_run(tmp_path / "run", truth, jobs=1, noise=Noise(sample=0.02, process=0))

    report(folder.path, formats=["pdf"])

    (row,) = pd.read_csv(folder.tables / "spread.csv").to_dict("records")
    # The interquartile range of a normal distribution is 1.349 standard deviations.
    assert row["relative_iqr"] == pytest.approx(1.349 * 0.02, rel=0.2)
    assert f"{row['relative_iqr']:.1%}" in (folder.tables / "spread.md").read_text()
    assert "{spread/K/encaps/ref/relative_iqr}" in (folder.tables / "numbers.tex").read_text()
    assert "Spread of the samples" in (folder.path / "report.html").read_text()
