"""The section, tables and figure of handshakes, of simulated runs."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from pqcycles.features.handshakes.report import REPORT as HANDSHAKES
from pqcycles.features.handshakes.report.groups import about_keys
from pqcycles.features.handshakes.tables import balance_tables
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import make_plan, plan_study_file
from pqcycles.planning.study import load_study
from pqcycles.report import style
from pqcycles.report.caveats import AT_MOST, ON_A_BOUND
from pqcycles.report.document import Table
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.outline import outline
from pqcycles.util.places import ROOT
from pqcycles.wording.citations import bibliography
from support.doubts import analysed_with
from support.reports import made
from support.simulated import simulated_run
from support.surveyed import flat, summary_of, surveyed_run


def section(analysis):
    """Its words, and its tables that have rows."""
    (found,) = made(HANDSHAKES.sections, analysis)
    tables = [block for block in found.blocks if isinstance(block, Table) and block.rows]
    return " ".join(block for block in found.blocks if isinstance(block, str)), tables


def plots(analysis):
    with style.styled():
        return list(made(HANDSHAKES.figures, analysis))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    truth = {"K": flat({"ref": 90_000, "avx2": 20_000}), "X25519": flat({"prebuilt": 50_000})}
    wire = {"K": (1184, 1088), "X25519": (32, 32)}
    return analyse(surveyed_run(tmp_path_factory.mktemp("small"), truth, wire=wire))


def imported(analysis, schemes, machines=("m",)):
    rows = [
        {"machine": m, "scheme": f"KEM-{n}", "operation": name, "mean": cost * (n + 1)}
        for m in machines
        for n in range(schemes)
        for name, cost in {"keygen": 5000, "encaps": 1000, "decaps": 2000}.items()
    ]
    summary = summary_of(rows).assign(unit="cycles", quality="imported")
    return replace(analysis, tables=analysis.tables | balance_tables({"summary": summary}))


def test_the_paper_shows_each_scheme_s_fastest_build_and_labels_the_hybrid(small):
    with bibliography():
        words, (alone, hybrid) = section(small)
    assert "In TLS 1.3\u00a0[1], the client generates" in words and "draft has expired" in words
    assert "For K, no standard defines a TLS hybrid with X25519" in words
    assert [row[:2] for row in alone.rows] == [["K", "avx2"], ["X25519", "prebuilt"]]
    ((*names, first, key, rate, second, ciphertext, _),) = hybrid.rows
    assert names == ["none", "K", "avx2", "X25519", "prebuilt"] and "no standard" in hybrid.caption
    assert (key, ciphertext) == ("1,216", "1,120") and "sum of measured parts" in hybrid.caption
    figures = [float(cell.replace(",", "")) for cell in (first, second, rate)]
    # The simulated clock takes 0.75 ticks of 0.4 ns for a cycle.
    assert figures == pytest.approx([140_000, 70_000, 1e9 / (140_000 * 0.3)], rel=0.02)
    (plot,) = plots(small)
    assert len(plot.figure.axes) == 3 and "sum of measured parts" in plot.caption
    tables = made(HANDSHAKES.tables, small)
    assert [len(table.rows) for table in tables] == [3, 10, 2, 1]
    assert {row[4] for row in tables[1].rows} == {"TLS 1.3", "hybrid TLS 1.2 (expired draft)"}


def test_a_hybrid_that_tls_defines_has_its_name_and_its_own_row(tmp_path):
    costs = {"ML-KEM-768": 20_000, "X25519": 40_000, "P-256": 80_000}
    truth = {name: flat({"ref": cost}) for name, cost in costs.items()}
    classical = {name: {"mathematics": "classical"} for name in ("X25519", "P-256")}
    analysis = analyse(surveyed_run(tmp_path, truth, schemes=classical))
    words, (_, hybrids) = section(analysis)
    growth = re.search(r"X25519MLKEM768 takes ([\d.]+).* SecP256r1MLKEM768 ([\d.]+)", words)
    assert [float(n) for n in growth.groups()] == pytest.approx([3, 5], rel=0.02)
    assert [row[0] for row in hybrids.rows] == ["X25519MLKEM768", "SecP256r1MLKEM768"]
    (plot,) = plots(analysis)
    assert "no standard" not in words + hybrids.caption + plot.caption
    names = [label.get_text() for label in plot.figure.axes[0].get_yticklabels()]
    assert names[2::2] == ["X25519MLKEM768 (sum)", "SecP256r1MLKEM768 (sum)"]


@pytest.mark.parametrize("focus", [[], ["cycles"], ["cycles", "handshakes"]], ids=str)
def test_only_a_paper_about_handshakes_has_the_section_and_its_references(small, focus):
    study = small.run.study.model_copy(update={"focus": focus})
    analysis = replace(small, run=small.run.model_copy(update={"study": study}))
    with bibliography() as references:
        topics = {own.topic for own in outline(view_of(analysis))}
    cites_tls = any("RFC 9846" in text for text in references)
    assert ("handshakes" in topics) == cites_tls == ("handshakes" in focus)


def test_a_bound_marks_the_cost_and_the_rate_of_its_own_side_alone(tmp_path):
    folder = surveyed_run(tmp_path, {"K": flat({"ref": 90_000})})
    _, (table,) = section(analysed_with(folder, bound=lambda *arm: "keygen" in arm))
    marks = ["" if cell[0].isdigit() else cell[0] for cell in table.rows[0][2:8]]
    assert marks == [AT_MOST, "", ON_A_BOUND, "", "", ""]


def test_bare_means_get_costs_and_are_told_what_is_missing(small):
    analysis = imported(small, 1)
    words, (table,) = section(analysis)
    assert table.rows == [["KEM-0", "7,000", "1,000", "7.00"]] and "mean cycles" in table.caption
    assert all(lack in words for lack in ("no sizes", "no wall time", "needs X25519"))
    assert len(plots(analysis)[0].figure.axes) == 1


def test_a_study_without_x25519_is_told_to_add_it(small):
    summary = small.tables["summary"].query("scheme == 'K'")
    own = balance_tables({"summary": summary})
    words, tables = section(replace(small, tables=small.tables | own))
    assert "needs X25519 timed in the same run" in words
    assert len(tables) == 1


def test_a_ratio_imported_as_such_is_not_said_to_be_of_means(small):
    analysis = imported(small, 2)
    assert "by the mean" in made(HANDSHAKES.tables, analysis)[0].caption
    analysis.tables["balance"].loc[1, "statistic"] = None
    table = made(HANDSHAKES.tables, analysis)[0]
    assert "ratios of" not in table.caption and [row[0] for row in table.rows] == ["mean", ""]


def test_many_schemes_and_machines_get_a_figure_each_that_fits_a_page(small):
    drawn = plots(imported(small, 60, ["a b", "a_b"]))
    assert len({plot.name for plot in drawn}) == 2
    assert all(plot.figure.get_figheight() <= style.current().height for plot in drawn)


def test_the_shipped_study_has_one_build_of_each_kem_and_of_each_curve():
    catalogue = Catalogue(ROOT)
    file = catalogue.study_file("handshake")
    run = make_plan(
        catalogue, load_study(catalogue, (file, read_mapping(file)), "handshake"), file
    ).run
    built = [entry.scheme for entry in run.builds if not entry.lacking]
    assert built == run.study.schemes and {"X25519", "P-256", "P-384"} <= set(built)


def test_a_build_that_can_keep_its_key_is_never_charged_for_importing_it(tmp_path):
    costs, builds = flat({"library": 20_000}), {"library": {"checks": ["loaded keys"]}}
    truth = {"Kept": costs | {"decaps_loaded": {"library": 9_000}}, "Untimed": costs}
    analysis = analyse(simulated_run(tmp_path, truth, jobs=1, builds=builds))
    assert set(analysis.tables["handshakes"]["scheme"]) == {"Kept"}
    (note,) = analysis.tables["notices"].query("topic == 'handshakes'")["text"]
    assert "for Untimed," in note and "Add `decaps_loaded`" in note
    for shown in (*section(analysis)[1], *made(HANDSHAKES.tables, analysis), *plots(analysis)):
        assert "With library, decaps uses a loaded key" in shown.caption


def test_the_caption_names_the_scheme_if_only_some_of_a_variants_builds_keep_their_key():
    rows = pd.DataFrame({"scheme": ["K", "X"], "decaps_operation": ["decaps", "decaps_loaded"]})
    assert about_keys(rows.assign(variant="avx2")).startswith("With X avx2, decaps")


@pytest.mark.parametrize(("variant", "added"), [("avx2", []), ("libcrux", ["decaps_loaded"])])
def test_a_study_of_handshakes_times_the_loaded_key_where_there_is_one(project, variant, added):
    three = ["keygen", "encaps", "decaps"]
    keys = {"schemes": ["ML-KEM-768", "X25519"], "variants": [variant, "prebuilt"]}
    study = project.study(**keys, operations=three, focus="handshakes", compilers=None)
    kem, partner = plan_study_file(Catalogue(project.path), study).run.schemes
    assert (kem.operations, partner.operations, partner.lacks) == (three + added, three, [])
