"""An author's own paper, typeset by real LaTeX."""

import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcycles.analysis.columns import Columns
from pqcycles.features.speedup.report.tables import readable_tables
from pqcycles.report.cells import csv_cell
from pqcycles.report.document import Column, Table
from pqcycles.report.full_tables import full_tables, rounded, whole_table
from pqcycles.report.latex import latex
from pqcycles.report.macros import macro_file
from pqcycles.report.view import view_of
from support.latex import document, pdflatex, printed, typeset
from support.shapes import MARKUP, SHAPES

pytestmark = pytest.mark.slow

ENCAPS = "speedups/toy/encaps/ref/avx2"


def macros(analysis, **more):
    names = {table: " ".join(rows) for table, rows in more.items()}
    return macro_file(
        analysis.tables | more,
        Columns(analysis.columns | Columns.of(names, text=" ".join(names.values()))),
        {"seed": 1},
    )


def values(analysis, **more):
    """Each key's number as the CSV file has it."""
    lines = re.findall(r"^\\pqc@\w+\{(.*?)\}.*\{(.*)\}$", macros(analysis, **more).decode(), re.M)
    assert len(dict(lines)) == len(lines)
    return dict(lines)


@pytest.fixture
def quoting(analysis_of, tmp_path):
    def write(body, shape="toy", preamble=r"\input{toy}"):
        (tmp_path / "toy.tex").write_bytes(macros(analysis_of(shape)))
        return document(tmp_path, body, preamble)

    return write


def test_the_tables_of_every_shape_of_run_compile(analysis_of, tmp_path):
    tables = [table for shape in SHAPES for table in readable_tables(view_of(analysis_of(shape)))]
    for shape in ("markup", "long_names", "no_intervals"):
        tables += full_tables(analysis_of(shape).tables, analysis_of(shape).columns)
    log = typeset(document(tmp_path, "\\clearpage\n".join(map(latex, tables))))
    assert "Float too large" not in log


def test_users_text_is_typeset_as_it_is(tmp_path):
    odd = "\u00e9\u03b7\u2265\u4e2d\u00f0"
    table = Table("a_b", MARKUP, [Column("x")], [["[1]"], ["*"], ["[2]"], [odd]])
    typeset(file := document(tmp_path, latex(table)))
    text = printed(file)
    assert "[1] * [2]" in text and "5% &" in text and "#panic(" in text
    assert "\u03b7\u2265(U+4E2D)(U+00F0)" in text.replace("\u2265 ", "\u2265").replace(
        " \u2265", "\u2265"
    )


def test_a_long_and_wide_table_loses_no_cell_and_keeps_one_number(tmp_path):
    rows = pd.DataFrame(
        {"scheme": [f"s{row}" for row in range(300)]}
        | {f"column_{n}": [f"c{n}r{row}." for row in range(300)] for n in range(12)}
    )
    after = Table("after", "The next.", [Column("x")], [["1"]])
    body = (
        latex(
            whole_table(
                "new", rows, Columns.of({"new": " ".join(rows)}, text=" ".join(rows))["new"]
            )
        )
        + r"\clearpage"
        + latex(after)
    )
    log = typeset(file := document(tmp_path, body, kind="IEEEtran"))
    assert "Overfull" not in log and "Float too large" not in log
    text = printed(file)
    assert set(re.findall(r"c\d+r\d+\.", text)) == set(rows.iloc[:, 1:].to_numpy().ravel())
    assert text.count("s299") == 2 and "TABLE II The next" in text.replace("THE NEXT", "The next")


def test_a_macro_prints_its_number_in_text_formulas_and_headings(quoting, analysis_of):
    file = quoting(
        rf"\section{{A \pqc{{{ENCAPS}/verdict}} one}} [\pqc{{{ENCAPS}/speedup}}] "
        r"$[\pqc{summary/toy/encaps/ref/median}]$ [\pqc{summary/toy/encaps/ref/unit}] "
        rf"\edef\raw{{\pqcraw{{{ENCAPS}/ci_low}}}}[\raw] \pqc{{{ENCAPS}/p_value}}"
    )
    assert "Package pqcycles Warning" not in typeset(file)
    speedup, median, unit, low = re.findall(r"\[(.*?)\]", printed(file).replace(" ", ""))
    assert float(speedup) == pytest.approx(4, rel=0.02)
    assert re.fullmatch(r"\d\d,\d{3}", median)
    assert float(median.replace(",", "")) == pytest.approx(40_000, rel=0.02)
    row = analysis_of("toy").tables["speedups"].query("operation == 'encaps' and variant == 'avx2'")
    assert (unit, low) == ("cycles", csv_cell(row["ci_low"].item()))
    assert "A faster one" in printed(file)


@pytest.mark.parametrize("use", [r"\pqc{%s}", r"\pqcraw{%s}", r"\edef\x{\pqcraw{%s}}"])
def test_an_unknown_key_is_an_error_that_names_it(quoting, use):
    succeeded, log = pdflatex(quoting(use % "summary/toy/medain"))
    assert not succeeded and "summary/toy/medain" in log


def test_a_number_that_the_run_lacks_is_an_error_too(quoting):
    assert not pdflatex(quoting(rf"\pqc{{{ENCAPS}/ci_low}}", "no_intervals"))[0]


def test_a_noisy_number_warns(quoting):
    log = typeset(quoting(rf"\pqc{{{ENCAPS}/speedup}}", "noisy"))
    assert "comes from a noisy measurement" in log


def test_an_upper_bound_warns_and_prints_its_mark_in_text_and_formulas(quoting):
    cost = "summary/toy/encaps/ref/median"
    body = rf"\pqc{{{cost}}} $\pqc{{{cost}}} \pqc{{{ENCAPS}/speedup}}$ [\pqcraw{{{cost}}}]"
    file = quoting(body, "upper_bounds")
    assert "and is no estimate" in typeset(file)
    text = printed(file).replace(" ", "")
    assert re.match(r"(\u2264\d\d,\d{3}){2}[\d.]+\u2021\[[\d.]+\]", text)


def test_two_runs_need_a_prefix(quoting):
    assert "share their keys" in pdflatex(quoting("x", preamble=r"\input{toy}\input{toy}"))[1]
    both = r"\input{toy}\def\pqcprefix{zen/}\input{toy}"
    typeset(quoting(rf"\pqc{{{ENCAPS}/speedup}} \pqc{{zen/{ENCAPS}/speedup}}", preamble=both))


def test_a_key_names_the_machine_only_where_there_are_several(analysis_of):
    found = values(analysis_of("two_machines"))
    speedups = [float(found[f"speedups/{n}/ML-KEM-512/ntt/ref/avx2/speedup"]) for n in ("n1", "n2")]
    assert speedups == pytest.approx([30, 15], rel=0.02)
    assert "speedups/ML-KEM-512/ntt/ref/avx2/speedup" not in found


@pytest.mark.parametrize("shape", ["ml_kem", "two_compilers", "many_schemes", "markup"])
def test_every_number_has_a_key_of_its_own(analysis_of, shape):
    analysis = analysis_of(shape)
    keys = values(analysis)
    for name, rows in analysis.tables.items():
        for column, cells in rows.select_dtypes("number").items():
            own = [key for key in keys if re.fullmatch(f"{name}/(.*/)?{column}", key)]
            assert len(own) == cells.notna().sum(), (name, column)


def test_a_table_that_no_code_knows_gets_keys_too(analysis_of):
    rows = pd.DataFrame({"scheme": "a b", "colour": ["x", "y", "y"], "share": [0.5, None, -2e-9]})
    found = values(analysis_of("toy"), new=rows)
    assert {key: found[key] for key in found if key.startswith("new/")} == {
        "new/a-b/x/share": "0.5",
        "new/a-b/y/2/share": "-2e-09",
    }


@given(st.floats(-1e12, 1e12).filter(lambda value: abs(value) > 1e-300))
def test_rounding_is_close_and_never_narrows_an_interval(value):
    low, middle, high = (
        float(rounded(value, column).replace(",", "")) for column in ("ci_low", "mean", "ci_high")
    )
    assert middle == pytest.approx(value, rel=0.006)
    assert low <= value + abs(value) * 1e-7 and high >= value - abs(value) * 1e-7
