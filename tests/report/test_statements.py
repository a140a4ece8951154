"""What the paper and the tables say of a run is true of that run."""

import io

import pytest
from pypdf import PdfReader

from pqcycles.exchange.compare.ratios import Terms
from pqcycles.exchange.compare.report.tables import ratio_table
from pqcycles.exchange.compare.result import compared
from pqcycles.exchange.compare.sides import pairs_of, sides_of
from pqcycles.features.handshakes.report import REPORT as HANDSHAKES
from pqcycles.features.libraries.terminal import TERMINAL
from pqcycles.model.runfolder.results import table_rows
from pqcycles.report.paper import paper_pdf
from pqcycles.report.style import styled
from pqcycles.report.terminal import Stored
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.report import paper_text, write_tables
from support.reports import made
from support.simulated import simulated_run
from support.surveyed import flat

CHECKS = {"ref": "no", "refnv": "no", "avx2": "yes"}
UNLIKE = "K\u2019s hash check is made by"


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    costs = {"ref": 90_000, "refnv": 95_000, "avx2": 20_000}
    truth = {name: flat(costs) | {"ntt": costs} for name in ("K", "L")}
    builds = {name: {"optional_checks": {"hash-check": made}} for name, made in CHECKS.items()}
    run = simulated_run(tmp_path_factory.mktemp("checked"), truth, jobs=1, builds=builds)
    write_tables(run, analysis := analyse(run))
    return run, analysis


def test_each_table_of_builds_with_unlike_checks_says_so(checked):
    run, analysis = checked
    saying = {file.stem for file in run.tables.glob("*.md") if UNLIKE in file.read_text()}
    assert saying >= {
        "speedups",
        "factors",
        "summary",
        "cycles",
        "rankings",
        "handshakes",
        "balance",
    }
    # These have no costs, or only those of builds that are alike.
    assert not saying & {"sizes", "builds", "fastest", "handshakes.alone"}
    (line,) = TERMINAL(
        Stored(run.record(), {name: table_rows(run, name) for name in analysis.tables})
    )
    assert f"{UNLIKE} avx2, and left out by ref and refnv" in line.text


@pytest.mark.parametrize("other", ["refnv", "avx2"])
def test_a_comparison_says_so_of_whole_operations_whose_checks_differ(checked, other):
    sides = [sides_of("run", checked[1], variant) for variant in ("ref", other)]
    tables = compared(pairs_of(sides), Terms(), None).tables
    ratios, differ = tables["ratios"], other == "avx2"
    marked = set(ratios[ratios["unlike_checks"] != ""]["operation"])
    assert marked == ({"keygen", "encaps", "decaps"} if differ else set())
    assert (f"{UNLIKE} avx2, and left out by ref" in ratio_table(ratios).caption) == differ
    assert (UNLIKE in " ".join(tables["notices"]["text"])) == differ


def test_a_stored_run_gets_the_true_standing_and_a_users_scheme_keeps_its_own(tmp_path):
    stored = {
        "BIKE-L1": {"family": "BIKE", "standing": "withdrawn"},
        "Kyber768": {"family": "Kyber", "standing": "withdrawn"},
        "sntrup653": {"family": "Streamlined NTRU Prime", "standing": "candidate"},
        "sntrup761": {"family": "Streamlined NTRU Prime", "standing": "candidate"},
        "Saber": {"family": "Mine", "standing": "withdrawn"},
    }
    truth = dict.fromkeys(stored, flat({"ref": 50_000}))
    analysis = analyse(simulated_run(tmp_path, truth, jobs=1, schemes=stored))
    with styled():
        (plot,) = made(HANDSHAKES.figures, analysis)
    assert {label.get_text() for label in plot.figure.axes[0].get_yticklabels()} == {
        "BIKE-L1 (not selected)",
        "Kyber768 (superseded)",
        "sntrup653 (not selected)",
        "sntrup761",
        "Saber (withdrawn)",
    }


SEEDED = ("Inputs come from a seeded generator", "on the same inputs")
THREADED = "The code of K mine can start threads"
UNSEEDED = "The outputs of K mine do not repeat"
UNRECORDED = "The run does not record whether"


@pytest.mark.parametrize(
    ("gate", "said"),
    [
        ({"repeatable": True, "threaded": True}, {*SEEDED, THREADED}),
        ({"repeatable": False}, {UNSEEDED}),
        ({"checks": ["known answer"]}, set(SEEDED)),
        ({}, {UNRECORDED}),
    ],
)
def test_the_method_is_true_to_the_seeds_and_threads_of_the_run(tmp_path, gate, said):
    truth = {"K": {"keygen": {"ref": 9_000, "mine": 5_000}}}
    builds = {"ref": {"repeatable": True}, "mine": gate}
    facts, *_ = paper_text(view_of(analyse(simulated_run(tmp_path, truth, jobs=1, builds=builds))))
    pages = PdfReader(io.BytesIO(paper_pdf(facts, [], {}))).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert {words for words in (*SEEDED, THREADED, UNSEEDED, UNRECORDED) if words in text} == said
    assert "Each timing process is confined to one CPU" in text
