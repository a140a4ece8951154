import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from pqcycles.report.document import Column, Section, Table
from pqcycles.report.paper import paper_pdf
from pqcycles.report.view import view_of
from pqcycles.results.report import paper_text
from pqcycles.wording.notices import Notice
from support.shapes import MARKUP, SHAPES
from support.simulated import with_method

pytestmark = pytest.mark.slow


def pages(analysis):
    """The paper's text. Without its figures, it takes no time."""
    view = view_of(analysis)
    reader = PdfReader(io.BytesIO(paper_pdf(*paper_text(view)[:2], {})))
    return [" ".join(page.extract_text().split()) for page in reader.pages]


@pytest.fixture
def text_of(analysis_of):
    return lambda shape: " ".join(pages(analysis_of(shape)))


@pytest.mark.parametrize("shape", SHAPES)
def test_no_paper_shows_a_missing_value(text_of, shape):
    text = text_of(shape)
    assert "Abstract" in text
    assert not re.search(r"\b(nan|NaN|inf|None)\b", text)


@pytest.mark.parametrize(
    ("shape", "said", "unsaid"),
    [
        ("toy", "AVX2 (hand-written SIMD) is faster in both comparisons", "Warning"),
        ("toy", "We use the paired protocol", "Neuwirth"),
        ("ml_kem", "-O3 (auto-vectorisation) is the same within 1%", "slower in"),
        ("ml_kem", "does not say which eta", "spread widely"),
        ("ml_dsa", "spread widely in 4 measurements, of signing", "Neuwirth"),
        (
            "reversed_variants",
            "Against AVX2, Portable C at -O3 is slower in the one comparison",
            "is faster in",
        ),
        ("reversed_variants", "Xeon Platinum 8268", "which eta"),
        ("two_machines", "is faster in 1 of 2 comparisons and slower in 1", "4 comparisons"),
        ("two_compilers", "On n1 with Clang 18: Against Portable C", "4 comparisons"),
        ("uneven", "could not be made for portable and lone", "Warning"),
        ("one_variant", "The median cost of a call is", "hand-written"),
        ("no_intervals", "is not clearly different in both comparisons", "is faster in"),
        ("nothing_timed", "Nothing was timed", "Results"),
        ("spins", "A spin is 5 timed calls, and each job asks for 40 spins", "probes"),
        ("min_of_means", "ratio of least mean ns", "median cycles"),
        ("repeat", "In brackets is the mean", "median cycles"),
    ],
)
def test_the_paper_says_what_is_true_of_its_run(text_of, shape, said, unsaid):
    text = text_of(shape)
    assert said in text
    assert unsaid not in text


def test_the_method_names_the_replicate(analysis_of):
    analysis = analysis_of("toy")
    assert "median of the processes\u2019 medians" in " ".join(pages(analysis))
    linked = with_method(analysis, layouts=16, block=4)
    text = " ".join(pages(linked))
    assert "up to 16 code layouts" in text and "Student\u2019s over the blocks" in text


def test_the_abstract_has_the_true_speedups(text_of):
    found = re.search(
        r"is from (\S+)\u00d7 in key generation to (\S+)\u00d7 in encapsulation", text_of("toy")
    )
    assert [float(number) for number in found.groups()] == pytest.approx([2, 4], rel=0.02)


def test_noise_and_a_failed_control_come_before_any_number(analysis_of):
    before, _, after = pages(analysis_of("noisy"))[0].partition("Abstract")
    assert "measurements are noisy" in before
    assert "two copies of one build clearly differ" in before
    assert "This rests on noisy measurements" in after


def test_warnings_that_the_first_page_cannot_hold_are_not_lost(analysis_of):
    analysis = analysis_of("noisy")
    texts = [f"Build {n} failed." for n in range(90)]
    more = [Notice("warning", "build", str, object=text) for text in texts]
    first, *rest = pages(replace(analysis, notices=[*analysis.notices, *more]))
    assert "measurements are noisy" in first
    assert "further warnings" in first
    assert all(text in " ".join([first, *rest]) for text in texts)


@pytest.mark.parametrize("size", [13, 150])
def test_a_long_table_names_its_scheme_on_every_page_and_loses_no_row(analysis_of, size):
    rows = [[f"Scheme{n // size}" * (n % size == 0), f"row{n}."] for n in range(300)]
    table = Table("long", "Long.", [Column("Name"), Column("Row")], rows)
    facts = paper_text(view_of(analysis_of("toy")))[0]
    reader = PdfReader(io.BytesIO(paper_pdf(facts, [Section("Rows", [table])], {})))
    texts = (page.extract_text(extraction_mode="layout") for page in reader.pages)
    shown = [re.findall(r"Scheme\d+|row\d+\.", text) for text in texts]
    firsts = [words[:2] for words in shown if words]
    assert len(firsts) > 4
    assert all(name == f"Scheme{int(row[3:-1]) // size}" for name, row in firsts)
    assert [word for words in shown for word in words if word[0] == "r"] == [r for _, r in rows]


def test_users_text_is_never_markup(text_of):
    text = text_of("markup").replace(" ", "")
    assert f"Thespeedof{MARKUP}".replace(" ", "") in text
    assert f"{MARKUP}: {MARKUP}".replace(" ", "") in text  # the family's note


def test_a_familys_note_is_given_once_and_beside_any_published_comparison(text_of):
    before, _, after = text_of("ml_kem").partition("Costs and their distributions")
    assert (before.count("A note on ML-KEM."), after.count("A note on ML-KEM.")) == (1, 0)
    assert "A note on ML-DSA." in text_of("ml_dsa").partition("Notes on this run")[2]


@pytest.mark.parametrize(("words", "is_in_the_body"), [(3, True), (40, False)])
def test_a_table_too_tall_for_a_float_goes_to_the_appendix(analysis_of, words, is_in_the_body):
    table = Table(
        "t", "Tall.", [Column("Claim")], [[f"row{n} " + "word " * words] for n in range(36)]
    )
    facts = paper_text(view_of(analysis_of("toy")))[0]
    pdf = paper_pdf(facts, [Section("Rows", [table], part="results")], {})
    body, _, appendix = " ".join(
        page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages
    ).partition("Appendix")
    assert ("row35" in body, "row35" in appendix) == (is_in_the_body, not is_in_the_body)
