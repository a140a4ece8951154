import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pqcycles.features.speedup.report.tables import readable_tables
from pqcycles.report.cells import csv_cell
from pqcycles.report.document import Column, Table, one_line
from pqcycles.report.markup import markdown
from pqcycles.report.view import view_of
from pqcycles.util import numbers
from support.shapes import MARKUP


@pytest.fixture
def tables_of(analysis_of):
    return lambda shape: {t.name: t for t in readable_tables(view_of(analysis_of(shape)))}


def number(cell):
    return float(cell.split()[-1].strip("()").replace(",", ""))


def test_the_speedup_table_has_operations_down_and_schemes_across(tables_of):
    table = tables_of("ml_kem")["speedups"]
    assert [column.group for column in table.columns[1::2]] == ["ML-KEM-512", "ML-KEM-768"]
    truth = {"ntt": 30, "invntt": 50, "gen_a": 4, "noise_eta1": 1.4, "encaps": 6}
    assert {row[0]: number(row[3]) for row in table.rows} == pytest.approx(truth, rel=0.02)
    for row in table.rows:
        low, high = map(float, row[2].strip("[]").split(","))
        assert low < number(row[1]) < high


def test_factors_multiply_to_the_total(tables_of):
    for row in tables_of("ml_kem")["factors"].rows:
        first, second, third, total = map(number, row[2::2])
        assert first * second * third == pytest.approx(total, rel=0.015)


def test_the_mean_is_beside_the_median_only_where_the_cost_varies(tables_of):
    tables = tables_of("ml_dsa")
    with_mean = [row for row in tables["summary"].rows if "(" in row[2]]
    assert [row[1] for row in with_mean] == ["sign", "sign"]
    median, mean = map(number, with_mean[0][2].split())
    assert mean / median == pytest.approx(1.3, rel=0.02)
    assert len(tables["means"].rows) == 4


def test_noisy_numbers_are_marked_and_the_mark_is_explained(tables_of):
    for name in ("speedups", "summary"):
        table = tables_of("noisy")[name]
        assert all(numbers.NOISY in "".join(row) for row in table.rows)
        assert f"{numbers.NOISY} marks a noisy" in table.caption


@given(st.floats(1e-3, 1e4), st.floats(0, 0.5), st.floats(0, 0.5))
def test_rounding_never_narrows_an_interval(value, below, above):
    low, high = value * (1 - below), value * (1 + above)
    shown = [number(end) for end in numbers.ratio_interval(value, low, high)[1:-1].split(", ")]
    assert shown[0] <= low * (1 + 1e-6)
    assert shown[1] >= high * (1 - 1e-6)


@given(st.text("ab_*`\\|<>&#[]()!:~$-+1. \n", min_size=1).filter(str.strip) | st.just(MARKUP))
def test_markdown_shows_any_text_as_it_is(text):
    table = Table("t", f"Of {text}", [Column(text), Column("n", numeric=True)], [[text, "1"]])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown(table))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert all(child.type == "text" for cell in cells for child in cell)
    shown = ["".join(child.content for child in cell) for cell in cells]
    assert shown == [f"Of {one_line(text)}", one_line(text), "n", one_line(text), "1"]


@pytest.mark.parametrize(
    ("shown", "value"),
    [(numbers.count, 24673.46), (numbers.speedup, 4.4949996), (numbers.ratio, 36.249996)],
)
def test_the_paper_rounds_as_the_terminal_does_from_the_csv_file(shown, value):
    assert shown(value) == shown(float(csv_cell(value)))
