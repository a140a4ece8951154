"""The ranks of libraries and the gain from keeping a key, on simulated costs."""

import math

import pytest

from pqcycles.features.libraries.report import REPORT
from pqcycles.features.libraries.tables.costs import pays_from
from pqcycles.features.libraries.terminal import TERMINAL
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.results import table_rows
from pqcycles.model.yamlfile import read_mapping
from pqcycles.report.style import styled
from pqcycles.report.terminal import Stored
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.report import paper_text, tables_and_document, write_tables
from pqcycles.runner.gate.candidate import Cost
from pqcycles.runner.gate.optional_checks import key_pair_verdict
from pqcycles.stats.intervals import Estimate
from pqcycles.util.numbers import percent
from pqcycles.util.places import ROOT
from support.doubts import analysed_with, every
from support.legibility import require_legible
from support.reports import made
from support.simulated import simulated_run

TRUTH = {
    "K": {
        "keygen": {"slow": 90_000, "quick": 30_000, "twin": 30_000},
        "encaps": {"slow": 100_000, "quick": 32_000, "twin": 40_000},
        "load_public_key": {"slow": 80_000, "quick": 100},
        "encaps_loaded": {"slow": 20_000, "quick": 31_900},
    }
}
BUILDS = {
    name: {"implementation": name, "is_library": True, "version": "1.0", "code_path": path}
    | {"optional_checks": {"modulus-check": made}, "seed_only": name == "slow"}
    for name, path, made in [
        ("slow", "portable fallback", "yes"),
        ("quick", "AVX2", "no"),
        ("twin", "AVX2", "yes"),
    ]
}


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    return analyse(simulated_run(tmp_path_factory.mktemp("run"), TRUTH, builds=BUILDS))


def test_equal_libraries_share_a_rank_and_a_kept_key_changes_the_winner(analysis):
    ranks = analysis.tables["libraries"].set_index(["operation", "variant"])["rank"]
    assert dict(ranks["keygen"]) == {"quick": 1, "twin": 1, "slow": 3}
    assert dict(ranks["encaps"]) == {"quick": 1, "twin": 2, "slow": 3}
    assert dict(ranks["encaps_loaded"]) == {"slow": 1, "quick": 2}


def test_keeping_a_key_pays_only_where_loading_costs_something(analysis):
    uses = analysis.tables["loaded_keys"].set_index("variant")["pays_from"]
    assert uses["slow"] == 2
    assert math.isnan(uses["quick"])


def test_a_key_that_is_dear_to_load_pays_late():
    def exactly(value):
        return Estimate(value, value, value)

    # Five uses cost 500 from bytes, and 100 + 5 * 80 with the key: no gain yet.
    assert pays_from(exactly(100), exactly(100), exactly(80)) == 6
    assert pays_from(Estimate(100, 90, 110), exactly(100), exactly(80)) == 11
    assert math.isnan(pays_from(Estimate(100, 80, 120), exactly(100), exactly(80)))


def test_the_paper_names_the_winner_and_treats_no_library_as_a_step(analysis):
    abstract = " ".join(paper_text(view_of(analysis))[0]["abstract"])
    assert "the fastest library for K is quick from bytes (twin takes 1.12" in abstract
    assert "and slow with a loaded key" in abstract
    files, document = tables_and_document(analysis)
    from_bytes, _, differences = document.sections[0].blocks[:3]
    assert "the fastest is a tie in 1 and quick in 1" in from_bytes
    assert "\u2018AVX2\u2019 in quick and twin" in differences
    assert document.sections[0].heading == "The fastest library for K"
    assert analysis.tables["factors"].empty
    assert "K slow fell back to portable code" in document.facts["notices"][0]["headline"]
    table = files["tables/libraries.md"].decode()
    (quick,) = (line for line in table.splitlines() if "quick" in line)
    assert quick.rstrip("| ").endswith("no")
    assert "slow\N{PILCROW SIGN}" in table


def test_the_paper_cites_each_library_of_the_shipped_study(tmp_path):
    catalogue = Catalogue(ROOT)
    variants = read_mapping(catalogue.study_file("libraries"))["variants"]
    code = catalogue.schemes["ML-KEM-768"].manifest.implementations
    builds = {name: {"implementation": code[name].name} for name in variants}
    truth = {"K": {"keygen": dict.fromkeys(variants, 30_000)}}
    run = simulated_run(tmp_path, truth, jobs=1, processes=8, builds=builds)
    cited = " ".join(paper_text(view_of(analyse(run)))[0]["references"]).lower()
    assert "kannwischer" in cited  # PQClean, which is `ref`
    assert {name for name in variants if f"\u201c{name}\u201d" not in cited} == {"ref"}


def terminal_of(run):
    tables = {name: table_rows(run, name) for name in ("summary", "libraries", "optional_checks")}
    return TERMINAL(Stored(run.record(), tables))


def test_the_terminal_says_how_precise_a_mean_is(tmp_path):
    truth = {"S": {"sign": {"slow": 900_000, "quick": 300_000}}}
    run = simulated_run(tmp_path, truth, schemes={"S": {"varies": ["sign"]}}, builds=BUILDS)
    write_tables(run, analysis := analyse(run))
    rows = analysis.tables["libraries"]
    widest = max((rows[end] / rows["cost"] - 1).abs().max() for end in ("ci_low", "ci_high"))
    table, _ = terminal_of(run)
    assert f"varies by design, within ±{percent(widest)})" in table.legend()

    write_tables(run, analysed_with(run, bound=every))
    table, _ = terminal_of(run)
    assert "upper bound" in table.legend() and "±" not in table.legend()


def test_the_figure_is_legible(analysis):
    with styled():
        (plot,) = made(REPORT.figures, analysis)
        assert "with a loaded key" in [text.get_text() for text in require_legible(plot)]


@pytest.mark.parametrize(("keygen", "verdict"), [(120, "no"), (150, "unknown"), (180, "likely")])
def test_cost_can_rule_out_a_test_of_the_key_pair_and_never_proves_one(keygen, verdict):
    times = {"keygen": keygen, "encaps": 90, "decaps": 90, "encaps_loaded": 40, "decaps_loaded": 60}
    costs = {name: Cost(least_ns=ns, mean_ns=ns) for name, ns in times.items()}
    assert key_pair_verdict(costs) == verdict
