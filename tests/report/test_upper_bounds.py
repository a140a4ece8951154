"""An upper bound is shown as one, and is never used as an estimate."""

import json
import math

import pytest

from pqcycles.analysis.summary_rows import summary_rows
from pqcycles.cli.terminal import show_summary
from pqcycles.exchange.compare.ratios import Terms
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.report.files import comparison_files
from pqcycles.exchange.compare.result import compared
from pqcycles.exchange.compare.sides import pairs_of, sides_of
from pqcycles.exchange.export import benchmark_action_bytes
from pqcycles.features.speedup.report.polynomial_figure import polynomial_operations
from pqcycles.features.speedup.report.speedup_figure import operation_speedups
from pqcycles.features.speedup.report.tables import readable_tables
from pqcycles.report.caveats import AT_MOST, ON_A_BOUND
from pqcycles.report.cells import csv_bytes
from pqcycles.report.full_tables import whole_table
from pqcycles.report.macros import macro_file
from pqcycles.report.style import styled
from pqcycles.report.terminal import Overview
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.report import paper_text
from pqcycles.util import numbers
from support.doubts import SLOWED, analysed_with, every
from support.reports import report_files
from support.shapes import KEM, SMALL, costs
from support.simulated import simulated_run
from support.surveyed import flat, surveyed_run

pytestmark = pytest.mark.slow

SIZES = dict(zip("ABCDEFG", (1, 2, 4, 8, 16, 32, 64), strict=True))


def is_doubted(scheme, operation, variant):
    """The cheapest scheme's best build, and the baseline of the largest speedup."""
    return (scheme, variant) == ("A", "avx2") or (scheme, operation, variant) == LARGEST


LARGEST = ("B", "keygen", "ref")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    truth = {
        name: flat({"refo2": 60_000 * size, "ref": 50_000 * size, "avx2": 10_000 * size})
        for name, size in SIZES.items()
    }
    return surveyed_run(tmp_path_factory.mktemp("run"), truth)


@pytest.fixture(scope="module")
def mixed(folder):
    return analysed_with(folder, bound=is_doubted, noisy=lambda scheme, *_: scheme == "C")


def rows(analysis, table, query):
    found = analysis.tables[table].query(query).to_dict("records")
    assert found
    return found


def test_a_bound_has_no_rank_and_no_place_on_the_front(mixed):
    fastest = rows(mixed, "fastest", "operation == 'encaps'")
    assert [row["scheme"] for row in fastest] == [*"BCDEFGA"]
    assert (fastest[0]["rank"], fastest[0]["relative"]) == (1, 1)
    assert fastest[-1]["upper_bound"] and math.isnan(fastest[-1]["rank"] + fastest[-1]["relative"])
    (point,) = rows(mixed, "pareto", "scheme == 'A'")
    assert point["upper_bound"] and not point["on_front"]


def test_ratios_of_a_bound_remain_without_interval_verdict_or_share(mixed):
    (flag,) = rows(mixed, "optimisation", "upper_bound")
    assert flag["speedup"] == flag["median_o2"] / flag["median_o3"]
    assert (flag["verdict"], flag["o2_upper_bound"], flag["o3_upper_bound"]) == (
        "unclear",
        False,
        True,
    )
    assert math.isnan(flag["ci_low"])
    assert mixed.tables["anomalies"].empty  # the bound at -O3 is above the cost at -O2
    assert all(math.isnan(row["share"]) for row in rows(mixed, "factors", "upper_bound"))
    for row in rows(mixed, "balance", "scheme == 'A' and variant == 'avx2'"):
        assert row["upper_bound"] and math.isnan(row["decaps_over_encaps_ci_low"])
    query = "scheme == 'B' and variant == 'ref' and protocol == 'TLS 1.3'"
    (handshake,) = rows(mixed, "handshakes", query)
    assert handshake["client_upper_bound"] and not handshake["server_upper_bound"]


def test_a_noisy_estimate_keeps_its_interval_unless_disturbed_samples_made_it(mixed):
    summary = mixed.tables["summary"].query("scheme == 'C'")
    row = summary_rows(summary).iloc[0]
    assert (row["cost_low"], row["cost_high"]) == (row["ci_low"], row["ci_high"])
    assert (
        summary_rows(summary.assign(mean_ci_low=math.nan))["cost_high"][0] == row["median"] * 1.25
    )


def test_findings_range_over_estimates_and_say_what_they_leave_out(mixed):
    facts, sections, _ = paper_text(view_of(mixed))
    abstract = " ".join(facts["abstract"])
    assert "Upper bounds are left out" in abstract
    blocks = (block for own in sections for block in own.blocks)
    abstract += " ".join(
        text
        for block in blocks
        for text in getattr(block, "items", [block])
        if isinstance(text, str)
    )
    assert "faster in all 17 comparisons" in abstract
    assert "leaves out 4 comparisons that rest on upper bounds" in abstract
    assert "(B key generation)" not in abstract
    assert "Encapsulation: B is fastest" in abstract
    assert "only an upper bound for encapsulation are left out, and may be faster: A." in abstract


def test_an_abstract_of_bounds_alone_gives_no_speedup(analysis_of):
    abstract = " ".join(paper_text(view_of(analysis_of("upper_bounds")))[0]["abstract"])
    assert "too noisy to estimate" in abstract and numbers.TIMES not in abstract


@pytest.mark.parametrize("interval", [(0, 23_688_621), (0.01, 900), (1, math.inf)])
def test_a_meaningless_interval_is_not_spelled_out(interval):
    assert numbers.ratio_interval(8.54, *interval) == "[too wide]"


def count_in(table, sign):
    return sum(cell.count(sign) for row in table.rows for cell in row)


def test_tables_mark_each_bound_and_explain_the_mark(mixed):
    tables = {table.name: table for table in readable_tables(view_of(mixed))}
    for name, sign in (("summary", AT_MOST), ("speedups", ON_A_BOUND)):
        assert count_in(tables[name], sign) == 4
        assert f"{sign} marks" in tables[name].caption
    assert count_in(tables["summary"], numbers.NOISY) == 9
    whole = whole_table("optimisation", mixed.tables["optimisation"], mixed.columns["optimisation"])
    assert (count_in(whole, AT_MOST), count_in(whole, ON_A_BOUND)) == (3, 1)  # cost, median, mean


def test_macros_print_the_mark_and_keep_the_raw_number(mixed, folder):
    def definitions(analysis):
        lines = macro_file(analysis.tables, analysis.columns, {}).decode().splitlines()
        return {line.split("{")[1][:-1]: line for line in lines if line.startswith("\\pqc@")}

    found = definitions(mixed)
    cost, speedup = (
        found["summary/A/encaps/avx2/median"],
        found["speedups/A/encaps/ref/avx2/speedup"],
    )
    assert r"\leq" in cost and r"\ddagger" in speedup
    assert float(cost.rpartition("{")[2][:-1]) == pytest.approx(10_000 * SLOWED, rel=0.02)
    assert found["speedups/A/encaps/ref/avx2/verdict"].endswith("{unclear}")
    assert r"\leq" not in found["summary/A/encaps/ref/median"]
    costs = [key for key in definitions(analyse(folder)) if key.endswith(("/median", "_cost"))]
    assert costs and set(costs) <= set(found)


def test_the_whole_report_shows_bounds_and_its_csv_files_stay_numeric(mixed):
    files = report_files(mixed)
    for name in ("report.html", "tables/summary.md", "tables/fastest.md", "tables/handshakes.md"):
        assert AT_MOST in files[name].decode()
    assert r"\leq" in files["tables/summary.tex"].decode()
    assert not any(AT_MOST in text.decode() for name, text in files.items() if ".csv" in name)


def test_figures_give_a_bound_a_key_and_no_whisker_to_zero(tmp_path):
    truth = {f"ML-KEM-{n}": costs({"ntt": 30}) for n in (512, 768)}
    view = view_of(
        analysed_with(
            simulated_run(tmp_path, truth, **SMALL),
            bound=lambda scheme, _, variant: (scheme, variant) == ("ML-KEM-512", "ref"),
        )
    )
    with styled(view.analysis.run.appearance):
        (bars,), (dots,) = polynomial_operations(view), operation_speedups(view)
    for plot in (bars, dots):
        assert any("upper bound" in key.get_text() for key in plot.figure.legends[0].get_texts())
    baseline = bars.figure.axes[0]
    assert [text.get_text().startswith(AT_MOST) for text in baseline.texts] == [True, False]
    assert not any(0 in line.get_xdata() for line in baseline.lines)


def terminal(analysis, folder, capsys, **how):
    folder.tables.mkdir(exist_ok=True)
    for name, table in analysis.tables.items():
        (folder.tables / f"{name}.csv").write_bytes(csv_bytes(table))
    show_summary(folder, Overview(notices=[]), **how)
    return capsys.readouterr().out


def test_the_terminal_marks_costs_and_speedups(tmp_path, capsys):
    folder = simulated_run(tmp_path, {"toy": costs(KEM)}, **SMALL)
    analysis = analysed_with(
        folder, bound=lambda *arm: arm[1:] == ("keygen", "ref"), noisy=lambda *arm: "encaps" in arm
    )
    text = terminal(analysis, folder, capsys, stored=False)
    lines = {words[0]: words[1:4] for words in map(str.split, text.splitlines()) if words}
    marks = {name: [cell[0] * (not cell[0].isdigit()) for cell in lines[name]] for name in KEM}
    assert marks == {"keygen": [AT_MOST, "", "?"], "encaps": ["~"] * 3, "decaps": [""] * 3}
    assert f"{AT_MOST} upper bound" in text


def test_the_terminals_ranking_puts_bounds_last(mixed, folder, capsys):
    lines = [line.split() for line in terminal(mixed, folder, capsys).splitlines()]
    ranked = [words for words in lines if words and words[0] in SIZES and len(words) == 6]
    assert [words[0] for words in ranked] == [*"BCDEFGA"]
    assert all(cell.startswith(AT_MOST) for cell in ranked[-1][2:5])


@pytest.mark.parametrize(("bound", "schemes"), [(is_doubted, 6), (every, 0)])
def test_compare_takes_no_bound_for_a_regression_or_into_a_mean(folder, bound, schemes):
    runs = {"old": analyse(folder), "new": analysed_with(folder, bound=bound)}
    sides = [sides_of(name, analysis, "avx2") for name, analysis in runs.items()]
    result = compared(pairs_of(sides, ""), Terms(), Check(0.02))
    assert {row["check"] for row in result.ratios if row["scheme"] == "A"} == {"unclear"}
    assert not result.failed
    for row in result.across:
        assert (row["schemes"], row["left_out"]) == (schemes, 7 - schemes)
        assert row["geometric_mean_ratio"] == pytest.approx(1 if schemes else math.nan, nan_ok=True)
    text = comparison_files(result)["comparison.md"].decode()
    assert AT_MOST in text and f"{ON_A_BOUND}\N{NO-BREAK SPACE}+50.0%" in text.replace(
        " +", "\xa0+"
    )


def test_the_benchmark_action_gets_only_estimates(mixed):
    names = {entry["name"] for entry in json.loads(benchmark_action_bytes(mixed.tables["summary"]))}
    assert "A/encaps/ref" in names and "A/encaps/avx2" not in names
