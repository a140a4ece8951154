"""Widths, fonts, formats, labels and order."""

import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from pqcycles.cli.appearance import change_appearance
from pqcycles.model.appearance import AppearanceKeys
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.planning.appearance import resolve_appearance
from pqcycles.report import style
from pqcycles.report.cells import csv_bytes
from pqcycles.report.naming import in_chosen_order, labels_of
from pqcycles.report.view import view_of
from pqcycles.results.report import drawers
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT
from pqcycles.wording.labels import labelled
from support.latex import document, printed, typeset
from support.legibility import require_legible
from support.reports import report_files
from support.shapes import SMALL, costs
from support.simulated import simulated_run

pytestmark = pytest.mark.slow

LABELS = {"mlkem512": "Ours & 5% $x$", "ML-KEM-768": "ML-KEM-768 (theirs)"}
CHOSEN = {"labels": LABELS, "order": "ml-kem-768"}


def resolved(keys, schemes=("ML-KEM-512", "ML-KEM-768")):
    return resolve_appearance(AppearanceKeys.parse(keys, "mine.yaml"), schemes, Catalogue(ROOT))


def looking(analysis, **keys):
    appearance = resolved(keys, [scheme.name for scheme in analysis.run.schemes])
    return replace(analysis, run=analysis.run.model_copy(update={"appearance": appearance}))


def pdf_text(content):
    pages = PdfReader(io.BytesIO(content)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


@pytest.fixture(scope="module")
def lncs(analysis_of):
    return report_files(looking(analysis_of("ml_kem"), preset="LNCS", formats="pdf", **CHOSEN))


@pytest.mark.parametrize(
    ("preset", "shape"), [("tches", "ml_kem"), ("ieee", "ml_kem"), ("lncs", "many_schemes")]
)
def test_every_figure_follows_a_preset_and_stays_legible(analysis_of, preset, shape):
    analysis = looking(analysis_of(shape), preset=preset)
    chosen = analysis.run.appearance
    with style.styled(chosen), labelled(labels_of(analysis)):
        for plot in (plot for draw in drawers(view_of(analysis)) for plot in draw()):
            assert plot.figure.get_figwidth() in (chosen.width, chosen.column_width), plot.name
            texts = require_legible(plot)
            assert max(text.get_fontsize() for text in texts) == chosen.font_size
    assert Appearance().width == style.current().width


@pytest.mark.parametrize(("preset", "kind"), [("lncs", "llncs"), ("ieee", "IEEEtran")])
def test_a_preset_has_the_widths_of_its_class(tmp_path, preset, kind):
    log = typeset(document(tmp_path, r"x\typeout{<\the\columnwidth;\the\textwidth>}", kind=kind))
    inches = [float(points) / 72.27 for points in re.search(r"<(\S+)pt;(\S+)pt>", log).groups()]
    chosen = resolved({"preset": preset})
    assert inches == pytest.approx([chosen.column_width, chosen.width], abs=0.001)


def test_the_tches_preset_fits_the_page_of_its_class(analysis_of, tmp_path):
    """Debian does not package iacrtrans.cls, so this sets the same geometry."""
    for name, content in report_files(
        looking(analysis_of("ml_kem"), preset="tches", formats="pdf")
    ).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    page = r"\usepackage[a4paper,hscale=0.65,vscale=0.75]{geometry}\graphicspath{{figures/}}"
    body = r"\typeout{<\the\textwidth>}\input{tables/cycles}\input{figures/stages}"
    log = typeset(document(tmp_path, body, page))
    assert float(re.search(r"<(\S+)pt>", log)[1]) / 72.27 == pytest.approx(
        resolved({"preset": "tches"}).width, abs=0.001
    )
    assert "Overfull" not in log and "Float too large" not in log


@pytest.mark.parametrize("kind", ["llncs", "IEEEtran"])
def test_all_that_a_report_has_in_latex_fits_the_pages_of_real_classes(lncs, tmp_path, kind):
    for name, content in lncs.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    floats = [name for name in lncs if name.endswith(".tex") and name != "tables/numbers.tex"]
    with_rows = [name for name in lncs if name.endswith(".csv") and lncs[name].count(b"\n") > 1]
    assert {name.replace(".csv", ".all.tex") for name in with_rows} <= set(floats)
    keys = re.findall(r"^\\pqc@\w+\{(.*?)\}", lncs["tables/numbers.tex"].decode(), re.M)
    body = [rf"\input{{{name}}}\clearpage" for name in floats]
    body += [rf"\sbox0{{\pqc{{{key}}} $\pqc{{{key}}}$}}" for key in keys]
    preamble = r"\graphicspath{{figures/}}\input{tables/numbers}"
    log = typeset(file := document(tmp_path, "\n".join(body), preamble, kind))
    assert "Float too large" not in log and "multiply defined" not in log
    assert not re.search(r"Overfull \\hbox \(\d\d", log)
    assert "Ours & 5% $x$" in printed(file)


def test_labels_and_order_reach_every_figure_and_the_paper(lncs):
    figures = {name: pdf_text(lncs[name]) for name in lncs if re.fullmatch(r"figures/.*pdf", name)}
    assert not [name for name in lncs if name.endswith((".png", ".svg"))]
    assert "figures/published.neuwirth.pdf" in figures  # which is looked up by name
    del figures["figures/diagnostics.pdf"]
    for name, text in figures.items():
        assert "ML-KEM-512" not in text and "(theirs) (theirs)" not in text, name
        assert 0 <= text.index("(theirs)") < text.index("Ours"), name
    paper = pdf_text(lncs["paper.pdf"])
    assert "Ours & 5% $x$ is ML-KEM-512" in paper and paper.count("ML-KEM-512") == 1
    fonts = PdfReader(io.BytesIO(lncs["figures/speedup.pdf"])).pages[0]["/Resources"]["/Font"]
    assert any("cmr10" in fonts[name]["/BaseFont"].lower() for name in fonts)


def test_the_data_and_its_keys_do_not_change_with_appearance(lncs, analysis_of):
    for name, rows in analysis_of("ml_kem").tables.items():
        assert lncs[f"tables/{name}.csv"] == csv_bytes(rows)
    assert b"{summary/ML-KEM-512/ntt/ref/median}" in lncs["tables/numbers.tex"]


def test_a_ranking_keeps_its_order(analysis_of):
    analysis = analysis_of("ml_kem")
    tables = in_chosen_order(looking(analysis, **CHOSEN)).tables
    assert tables["summary"]["scheme"].iloc[0] == "ML-KEM-768"
    assert all(tables[name].equals(analysis.tables[name]) for name in ("fastest", "pareto"))


@pytest.mark.parametrize("width", ["127mm", "12,7 cm", "5 IN", '5"', "361.35pt"])
def test_a_length_may_have_any_unit(width):
    assert resolved({"Width": width}).width == 5


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"width": "122"}, "not a length with a unit"),
        ({"width": "122in"}, "from 1in to 20in"),
        ({"width": "6cm"}, "needs a `width` of at least 94mm"),
        ({"preset": "lncs", "font_size": 12}, "lower `font_size`"),
        ({"preset": "lnsc"}, "Did you mean `lncs`"),
        ({"font": "Arial"}, "Choose from: sans, serif"),
        ({"formats": "pdf, jpg"}, "unknown format `jpg`"),
        ({"labels": {"ML-KEM-51": "x"}}, "Did you mean `ML-KEM-512`"),
        ({"labels": {"ML-KEM-512": "ML-KEM-768"}}, "would stand for both"),
        ({"labels": {"ML-KEM-512": "x", "ML-KEM-768": "x"}}, "would stand for both"),
        ({"labels": {"ML-KEM-512": "x", "mlkem512": "y"}}, "one name twice"),
        ({"labels": {"ML-KEM-512": "x" * 41}}, "1 to 40"),
        ({"citations": {"ML-KEM-512": r"x}\input{y"}}, "give BibTeX keys alone"),
        ({"order": "nothing"}, "unknown scheme"),
    ],
)
def test_a_mistake_is_refused_with_its_fix(keys, said):
    with pytest.raises((BadInput, ValueError), match=re.escape(said)):
        resolved(keys)


def test_options_add_up_and_a_file_starts_afresh(tmp_path):
    folder = simulated_run(tmp_path / "run", {"toy": costs({"encaps": 2})}, **SMALL)
    change_appearance(folder, None, {"labels": ["TOY=a=b", "Falcon-512=other"], "font": "serif"})
    change_appearance(folder, None, {"preset": "ieee", "font_size": "9", "labels": None})
    chosen = folder.record().appearance
    assert (chosen.labels, chosen.font, chosen.font_size) == ({"toy": "a=b"}, "times", 9)
    with pytest.raises(BadInput, match="NAME=LABEL"):
        change_appearance(folder, None, {"labels": ["toy"], "font": "sans"})
    assert folder.record().appearance == chosen
    for text in ("dpi: 300", "schemes: toy\nAppearance:\n  dpi: 300"):
        (file := tmp_path / "look.yaml").write_text(text)
        change_appearance(folder, file, {"formats": ["svg", ".PNG,svg"]})
        assert folder.record().appearance == Appearance(dpi=300, formats=["svg", "png"])
