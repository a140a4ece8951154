"""A paper answers its own question first, says only what is true, and has the table of cycles."""

import re
from dataclasses import replace

import pytest

from pqcycles.analysis.rows import each_row
from pqcycles.features.cycles.report import cycle_tables
from pqcycles.features.speedup.report.speedup_figure import operation_speedups
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import SourceRecord
from pqcycles.report import style
from pqcycles.report.document import Bold, Table
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.facts import shared_checks
from pqcycles.results.outline import outline
from pqcycles.results.report import paper_text, tables_and_document
from pqcycles.util.places import ROOT
from pqcycles.wording.citations import bibliography, cite_specification
from support.shapes import KEM, SMALL, costs, ml_kem, toy
from support.simulated import simulated_run

pytestmark = pytest.mark.slow


def changed(analysis, **fields):
    return replace(analysis, run=analysis.run.model_copy(update=fields))


@pytest.fixture(scope="module")
def reference():
    return analyse(RunFolder(ROOT / "results" / "reference"))


def test_the_abstract_splits_the_gain_into_its_true_factors(analysis_of):
    abstract = " ".join(paper_text(view_of(analysis_of("ml_kem")))[0]["abstract"])
    factors = {name: float(n) for n, name in re.findall(r"([\d.]+)\u00d7 from ([\w-]+)", abstract)}
    truth = {"optimisation": 3, "auto-vectorisation": 1, "hand-written": 6}
    assert factors == pytest.approx(truth, rel=0.02)
    assert re.search(
        r"from [\d.]+\u00d7 in noise with \u03b71 to [\d.]+\u00d7 in inverse NTT", abstract
    )


def test_the_focus_leads_and_the_rest_goes_to_the_appendix(tmp_path):
    analysis = analyse(simulated_run(tmp_path, {"A": costs(KEM), "B": costs(KEM, 3)}, **SMALL))
    study = analysis.run.study.model_copy(update={"focus": ["handshakes"]})
    facts, sections, _ = paper_text(view_of(changed(analysis, study=study)))
    assert [own.heading for own in sections if own.part == "results"] == ["Who pays in a handshake"]
    ratio = float(re.search(r"the client pays ([\d.]+)", facts["answer"][0])[1])
    assert ratio == pytest.approx((1 / 5 + 3 / 7) / (2 / 6), rel=0.02)
    assert facts["abstract"][0].startswith("What do the client and the server pay")


def test_the_table_of_cycles_has_true_costs_over_the_optimised_baseline(tmp_path):
    analysis = ml_kem(tmp_path, builds={"avx2": {"implementation": "rewritten"}})
    rows = {row["variant"]: row for row in each_row(analysis.tables["cycles"].head(4))}
    assert rows["ref"]["encaps"] == pytest.approx(100_000, rel=0.02)
    speedups = {name: row["encaps_speedup"] for name, row in rows.items()}
    assert speedups == pytest.approx({"refo0": 1 / 3, "refnv": 1, "ref": 1, "avx2": 6}, rel=0.02)
    files, _ = tables_and_document(analysis)
    assert files["tables/cycles.md"].count(b"**") == 4
    assert files["tables/cycles.tex"].count(rb"\textbf") == 2


def test_an_upper_bound_is_never_the_best_and_has_no_speedup(analysis_of):
    (table,) = cycle_tables(view_of(analysis_of("upper_bounds")))
    cells = [cell for row in table.rows for cell in row]
    assert not any(isinstance(cell, Bold) or "\u00d7" in cell for cell in cells)
    assert sum(cell.startswith("\u2264") for cell in cells) == 4


def test_the_reference_paper_is_true_of_its_run(reference):
    facts, _, about = paper_text(view_of(reference))
    assert "SMT is not visible" in about[0] and "It ran 2 jobs" in about[0]
    assert "pqcrypto-mlkem 0.1.1" in facts["introduction"][0]
    assert "FIPS 203" in facts["references"][0] and "ML-KEM\u00a0[1]" in facts["introduction"][0]
    operations = next(b for b in about if isinstance(b, Table) and b.name == "operations")
    assert ["Matrix sampling", "gen_a", "sampling the public matrix"] in operations.rows
    assert sum("Neuwirth" in text for text in facts["references"]) == 1
    assert "Of 27 speedups that Neuwirth published, we repeat 4" in facts["abstract"][-1]


def test_every_table_of_costs_names_the_machine_and_the_compiler(reference):
    _, document = tables_and_document(reference)
    for table in document.tables:
        if any(column.numeric for column in table.columns):
            assert "AMD EPYC" in table.caption and "GCC 13.3.0" in table.caption, table.name


@pytest.mark.parametrize(
    ("brand", "short"),
    [
        ("Intel(R) Xeon(R) Platinum 8268 CPU @ 2.90GHz", "Intel Xeon Platinum 8268"),
        ("11th Gen Intel(R) Core(TM) i7-1165G7 @ 2.80GHz", "11th Gen Intel Core i7-1165G7"),
        ("AMD EPYC 7763 64-Core Processor (model 1)", "AMD EPYC 7763 (model 1)"),
    ],
)
def test_captions_shorten_the_processors_name_and_the_provenance_keeps_it(tmp_path, brand, short):
    files, document = tables_and_document(toy(tmp_path, cpu_model=brand))
    assert f"on {short} with" in files["tables/cycles.md"].decode()
    assert all(brand in row for row in document.provenance[-1].rows)


def test_labels_rename_every_kind_of_name_and_nothing_within_another(reference):
    labels = {"avx2": "This work", "encaps": "Enc", "gcc-13.3.0": "CC", "machine1": "Laptop"}
    analysis = changed(reference, appearance=Appearance(labels=labels))
    files, document = tables_and_document(analysis)
    cycles = files["tables/cycles.md"].decode()
    assert all(text in cycles for text in ("This work", "Enc cycles", "with CC", "Portable C, -O3"))
    assert "on Laptop with CC" in cycles and "EPYC" not in cycles
    assert "\u2018Laptop\u2019 has the processor AMD EPYC" in document.provenance[0]
    variants = next(b for b in document.provenance if isinstance(b, Table) and b.name == "variants")
    assert variants.rows[-1][:2] == ["This work", "avx2"]
    code = next(b for b in document.provenance if isinstance(b, Table) and b.name == "code")
    assert code.rows[-1][1] == "PQClean avx2"


def test_a_label_never_changes_the_authors_own_words(tmp_path):
    analysis = analyse(
        simulated_run(tmp_path, {"K": {"encaps": {"small": 9e4, "new": 3e4}}}, **SMALL)
    )
    question = "Is my small, new KEM the best?"
    study = analysis.run.study.model_copy(update={"question": question})
    look = Appearance(labels={"small": "Size build (-Os)", "new": "This work"})
    abstract = paper_text(view_of(changed(analysis, study=study, appearance=look)))[0]["abstract"]
    assert abstract[0] == question
    assert "The speedup of This work over Size build (-Os) is" in abstract[2]


def test_a_citation_follows_a_label_in_latex_and_the_label_stays_text(reference):
    look = Appearance(labels={"avx2": r"Ours \cite{x}"}, citations={"avx2": "we:2026, lee_25"})
    files, _ = tables_and_document(changed(reference, appearance=look))
    cited = r"Ours \textbackslash{}cite\{x\}~\cite{we:2026,lee_25}"
    assert files["tables/cycles.tex"].decode().count(cited) == 3
    assert cited in files["tables/summary.tex"].decode()
    assert b"lee_25" not in files["tables/cycles.md"]


def test_the_introduction_gives_the_commit_of_a_checkout(reference):
    source = SourceRecord(name="folder mine", digest="0", commit="c0ffee" * 6, modified=True)
    (text,) = paper_text(view_of(changed(reference, sources=[source])))[0]["introduction"]
    assert "The folder mine was at commit c0ffeec0ffee, with uncommitted changes." in text


def test_one_wide_interval_does_not_stretch_an_axis(analysis_of):
    view = view_of(analysis_of("toy"))
    wide = view.speedups.assign(ci_high=view.speedups["speedup"] * [1000, 1.01])
    with style.styled():
        (plot,) = operation_speedups(replace(view, speedups=wide))
    axes = plot.figure.axes[0]
    assert axes.get_xlim()[1] < 5 and "arrowhead" in plot.caption
    assert [line.get_marker() for line in axes.lines].count(">") == 1


def test_every_shipped_specification_is_cited_by_its_title():
    with bibliography() as references:
        for scheme in Catalogue(ROOT).schemes.values():
            assert cite_specification(scheme.manifest.family, scheme.manifest.specification), (
                scheme.name
            )
    assert [text for text in references if "\u201c" not in text] == []
    assert any("Encapsulation\u201d, NIST round 4" in text for text in references)
    assert cite_specification("Mine", "unknown") == ""


def test_a_replication_leads_only_a_study_that_is_about_it(reference):
    def part(*focus):
        study = reference.run.study.model_copy(update={"focus": list(focus)})
        sections = outline(view_of(changed(reference, study=study)))
        return next(section.part for section in sections if section.topic == "published")

    assert (part(), part("published"), part("cycles")) == ("replication", "results", "appendix")


def test_the_method_names_only_the_checks_that_every_build_passed(tmp_path):
    checks = {
        "ref": ["8 round trips", "tampering"],
        "avx2": ["9 round trips", "tampering", "known answer"],
    }
    analysis = toy(tmp_path, builds={name: {"checks": own} for name, own in checks.items()})
    assert shared_checks(view_of(analysis)) == ["tampering"]
