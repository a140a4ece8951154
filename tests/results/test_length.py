"""A paper is short, says nothing twice, names things readably, and keeps its margins."""

import io
import re
import shutil
from collections import Counter
from dataclasses import replace
from functools import partial

import matplotlib.image
import pytest
import typst
from pypdf import PdfReader

from pqcycles.cli.terminal import show_results
from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.report.document import Bullets, Table
from pqcycles.report.paper import paper_pdf
from pqcycles.report.view import differing_settings, view_of
from pqcycles.results.paper import Pictures, pictures_file
from pqcycles.results.report import paper_text, write_report
from pqcycles.util.places import ROOT
from support.shapes import SHAPES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def simd(tmp_path_factory):
    folder = RunFolder(tmp_path_factory.mktemp("simd") / "run")
    shutil.copytree(ROOT / "results" / "reference", folder.path)
    look = Appearance(formats=["pdf"])
    folder.record().model_copy(update={"appearance": look}).save(folder.record_file)
    return folder, write_report(folder)


def paragraphs(facts, sections):
    yield from (*facts["abstract"], *facts["introduction"], *facts["notes"])
    for block in (*facts["platform"], *(block for own in sections for block in own.blocks)):
        yield from [block] if isinstance(block, str) else []
        yield from block.items if isinstance(block, Bullets) else []


def assert_is_short_and_says_nothing_twice(analysis):
    facts, sections, _ = paper_text(view_of(analysis))
    assert 0 < len(" ".join(facts["abstract"]).split()) <= 120
    assert bool(facts["answer"]) != analysis.tables["summary"].empty
    every = list(paragraphs(facts, sections))
    sentences = Counter(own for text in every for own in re.split(r"(?<=[.?]) ", text) if own)
    # A caveat belongs to each finding that it qualifies, and each machine or compiler has its own.
    repeated = [own for own, count in sentences.items() if count > 1]
    if differing_settings(analysis):
        repeated = [own for own in repeated if own in " ".join(facts["abstract"])]
    assert [own for own in repeated if not re.search("noisy|[uU]pper bound", own)] == []
    cited = set(re.findall(r"\u00a0\[(\d+)\]", " ".join([*every, *facts["cited"].values()])))
    assert len(cited) == len(facts["references"])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_abstract_is_short_and_no_sentence_is_repeated(analysis_of, shape):
    assert_is_short_and_says_nothing_twice(analysis_of(shape))


def test_a_long_question_does_not_push_out_the_answer(analysis_of):
    analysis = analysis_of("ml_kem")
    study = analysis.run.study.model_copy(update={"question": "Is it so? " * 40})
    facts, *_ = paper_text(
        view_of(replace(analysis, run=analysis.run.model_copy(update={"study": study})))
    )
    assert len(" ".join(facts["abstract"]).split()) <= 120 and facts["answer"]


def test_the_default_paper_has_a_body_of_four_pages_with_readable_names(simd):
    folder, analysis = simd
    assert_is_short_and_says_nothing_twice(analysis)
    pages = [page.extract_text() for page in PdfReader(folder.paper).pages]
    body = pages[: next(at for at, text in enumerate(pages) if text.startswith("Appendix"))]
    assert len(body) <= 4
    assert len(re.findall(r"(?m)^(?:Figure|Table)\s\d+\. [A-Z]", "\n".join(body))) == 4
    named = " ".join(pages).partition("The code that was timed")[0]
    raw = r"\b(keygen|encaps|decaps|invntt|gen_a|indcpa_\w+|refo0|refnv|avx2|family 25)\b"
    assert re.findall(raw, named) == []


def test_two_builds_show_their_ratios_once_in_the_body(analysis_of):
    _, sections, _ = paper_text(view_of(analysis_of("toy")))
    (cycles,) = (
        b for own in sections for b in own.blocks if isinstance(b, Table) and b.name == "cycles"
    )
    assert not any("\u00d7" in cell for row in cycles.rows for cell in row)


@pytest.mark.parametrize("shape", ["simd", "long_names", "markup", "two_machines"])
def test_nothing_runs_into_a_margin(simd, analysis_of, monkeypatch, shape):
    folder, analysis = simd
    pictures = Pictures.read(pictures_file(folder)).by_name if shape == "simd" else {}
    text = paper_text(view_of(analysis if shape == "simd" else analysis_of(shape)))[:2]
    monkeypatch.setattr(typst, "compile", partial(typst.compile, format="png", ppi=50))
    for page in paper_pdf(*text, pictures):
        pixels = matplotlib.image.imread(io.BytesIO(page))[..., :3]
        margin = int(0.58 * 50)
        assert pixels[:, :margin].min() == pixels[:, -margin:].min() == 1


def test_the_default_run_ends_with_one_screen(simd, capsys):
    show_results(simd[0])
    lines = capsys.readouterr().out.splitlines()
    assert sum(-(-len(line.rstrip()) // 120) or 1 for line in lines) <= 30
    assert sum("cycles per call, with" in line for line in lines) == 1
    assert "19.8\u00d7 as fast" in " ".join(lines) and lines[-1].startswith("Paper:")
