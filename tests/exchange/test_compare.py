"""Ratios, tests over schemes, and the regression check."""

import math
from dataclasses import replace

import pytest
from scipy import stats

from pqcycles.analysis.rows import each_row
from pqcycles.exchange.compare.ratios import Terms
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.report.summary import headline, pull_request
from pqcycles.exchange.compare.result import compared
from pqcycles.exchange.compare.sides import pairs_of, sides_of
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from support.importing import PUBLISHED
from support.project import needs_shared
from support.simulated import Noise, simulated_run

HEAD = "scheme,operation,median\n"


def compare(*runs, variants=None, baseline="", check=None, **terms):
    sides = [
        sides_of(f"run{n}", getattr(run, "analysis", run), variants[n] if variants else "")
        for n, run in enumerate(runs)
    ]
    return compared(pairs_of(sides, baseline), Terms(**terms), check)


def ratios(result):
    return each_row(result.tables["ratios"])


def across(result):
    return each_row(result.tables["comparison"])


def told(result):
    return " ".join(result.tables["notices"]["text"])


@needs_shared
def test_the_two_raspberry_pis_give_the_published_answers(imported):
    result = compare(imported(PUBLISHED / "zakrajsek2020_cycles.csv"))
    rows = [row for row in across(result) if row["kind"] == "kem"]

    def column(name):
        return [row[name] for row in rows]

    assert column("operation") == ["keygen", "encaps", "decaps"]
    assert {(r["baseline"], r["other"], r["schemes"], r["lower_in_other"]) for r in rows} == {
        ("pi3b+", "pi4", 14, 14)
    }
    assert column("t_raw") == pytest.approx([1.583, 1.219, 1.692], abs=0.001)
    assert column("p_raw") == pytest.approx([0.137, 0.244, 0.115], abs=0.001)
    assert column("t_log") == pytest.approx([6.61, 8.60, 8.72], abs=0.005)
    assert column("geometric_mean_ratio") == pytest.approx([1.699, 1.608, 1.731], abs=0.0005)


def test_schemes_are_paired_by_name_and_the_tests_are_scipys(imported):
    first = imported(HEAD + "ML-KEM-512,encaps,100\nB,encaps,900\nC,encaps,40\nD,encaps,1")
    second = imported(HEAD + "c,enc,50\nmlkem512,enc,50\nB,enc,300")
    result = compare(first, second)
    (row,) = across(result)
    ours, theirs = [100, 900, 40], [50, 300, 50]
    logs = stats.ttest_rel(*([math.log(cost) for cost in side] for side in (ours, theirs)))
    assert (row["t_raw"], row["p_raw"]) == pytest.approx(tuple(stats.ttest_rel(ours, theirs)))
    assert (row["t_log"], row["p_log"]) == pytest.approx(tuple(logs))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        [*map(math.exp, logs.confidence_interval())]
    )
    assert row["geometric_mean_ratio"] == pytest.approx((2 * 3 * 0.8) ** (1 / 3))
    assert "only run0 has 1 result of D" in told(result)
    assert all(math.isnan(row["ci_low"]) and row["verdict"] == "unclear" for row in ratios(result))
    assert ratios(compare(first, second, baseline="run1"))[0]["ratio"] == 50 / 40
    (same,) = across(compare(first, first))
    assert same["geometric_mean_ratio"] == 1 and math.isnan(same["t_log"] + same["p_raw"])


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("scheme,operation,median,unit\nS,sign,5,ticks", "run0 is in cycles and run1 in ticks"),
        ("scheme,operation,mean\nS,sign,5", "run0 has medians and run1 has means"),
    ],
)
def test_different_units_or_statistics_are_refused_or_flagged(imported, other, message):
    runs = imported(HEAD + "S,sign,10"), imported(other)
    with pytest.raises(BadInput, match=message):
        compare(*runs)
    result = compare(*runs, allow_unlike=True)
    assert message in told(result) and message in pull_request(result)
    assert " over " in across(result)[0]["unit"] + across(result)[0]["statistic"]


def test_means_are_compared_where_a_side_has_no_median(imported):
    both = imported("scheme,operation,median,mean\nS,sign,10,40")
    result = compare(both, imported("scheme,operation,mean\nS,sign,5"))
    assert (ratios(result)[0]["ratio"], ratios(result)[0]["statistic"]) == (8, "mean")
    assert "Means are compared" in told(result)


def test_only_matching_builds_are_compared(imported):
    table = "scheme,operation,compiler,variant,median\n" + "".join(
        f"S,sign,{compiler},{variant},{cost * factor}\n"
        for compiler, cost in (("gcc", 100), ("clang", 80))
        for variant, factor in (("ref", 4), ("avx2", 1))
    )
    run = imported(table)
    alone = across(compare(run))
    assert [(r["baseline"], r["other"], r["variant"], r["schemes"]) for r in alone] == [
        ("gcc", "clang", variant, 1) for variant in ("ref", "avx2")
    ]
    assert [row["ratio"] for row in ratios(compare(run, run))] == [1] * 4
    assert [row["ratio"] for row in ratios(compare(run, run, variants=["ref", "avx2"]))] == [4, 4]
    with pytest.raises(BadInput, match=r"share no variant.*--variant"):
        compare(run, imported(HEAD + "S,sign,1"))
    with pytest.raises(BadInput, match="share no operation"):
        compare(run, imported(HEAD + "T,sign,1"))
    with pytest.raises(BadInput, match="Give a second run"):
        compare(imported(HEAD + "S,sign,1"))


def commit(path, factors, **options):
    costs = {name: {"ref": 30_000 * factor} for name, factor in factors.items()}
    return simulated_run(path, {"toy": costs}, **options)


@pytest.fixture(scope="module")
def commits(tmp_path_factory):
    path = tmp_path_factory.mktemp("commits")
    before = commit(path / "main", {"keygen": 1, "encaps": 1, "decaps": 1})
    after = commit(path / "branch", {"keygen": 1.02, "encaps": 1.05, "decaps": 0.9}, nodes=["n2"])
    return before, after


def test_the_check_uses_intervals(commits):
    before, after = map(analyse, commits)
    result = compare(before, after, check=Check(0.02))
    assert [row["check"] for row in ratios(result)] == ["unclear", "regressed", "within"]
    assert [row["verdict"] for row in ratios(result)] == ["slower", "slower", "faster"]
    for row, truth in zip(ratios(result), (1.02, 1.05, 0.9), strict=True):
        assert row["ci_low"] < 1 / truth < row["ci_high"] < 1.02 * row["ci_low"]
    assert result.failed
    assert not compare(before, after, check=Check(0.05)).failed
    assert compare(before, after, check=Check(0.05, fail_unclear=True)).failed
    assert not compare(before, after, check=Check(0.07, fail_unclear=True)).failed


def test_noise_is_no_regression_and_a_broken_build_is_one(commits, tmp_path):
    before = analyse(commits[0])
    noisy = analyse(commit(tmp_path, {"encaps": 0.85}, noise=Noise(disturbed=1)))
    result = compare(before, noisy, check=Check(0.02))
    assert ratios(result)[0]["ratio"] < 0.9 and ratios(result)[0]["check"] == "unclear"
    assert not result.failed and "noisy" in told(result)

    broken = replace(
        before, tables=before.tables | {"builds": before.tables["builds"].assign(status="wrong")}
    )
    result = compare(before, broken, check=Check(0.02))
    assert result.failed and "toy ref is `wrong`" in told(result)


def test_wall_time_compares_a_run_with_nanoseconds(commits, imported):
    runs = analyse(commits[0]), imported("scheme,operation,median_ns\ntoy,encaps,4500")
    with pytest.raises(BadInput, match="--wall-time"):
        compare(*runs)
    (row,) = ratios(compare(*runs, wall_time=True))
    assert (row["unit"], row["ratio"]) == (
        "ns",
        pytest.approx(30_000 * 0.75 / 2.5 / 4500, rel=0.02),
    )


def test_without_intervals_the_ratio_decides_and_names_stay_text(imported):
    before = imported(HEAD + "@me|<b>,sign,100")
    for cost, failed in ((102, False), (103, True)):
        result = compare(before, imported(HEAD + f"@me|<b>,sign,{cost}"), check=Check(0.02))
        assert result.failed == failed and "by the ratio alone" in headline(result)
    assert r"@&#8203;me\|\<b\>" in pull_request(result) and "+3.0%" in pull_request(result)


def test_the_command_fails_a_pull_request_and_says_why(project, commits):
    runs = [folder.path for folder in commits]
    printed = project.call("compare", *runs, "--out", project.out, "--fail-above", "2%", status=1)
    assert "Failed, with a limit of 2%: of 3 costs, 1 rose by more" in printed
    columns = [
        "baseline",
        "other",
        "operation",
        "schemes",
        "geometric_mean_ratio",
        "t_raw",
        "p_raw",
        "t_log",
        "p_log",
    ]
    assert list(project.table("comparison")[0])[:9] == columns
    over = (project.out / "comparison.md").read_text().partition("Over the limit")[2]
    assert "| main |" in " ".join(over.split())
    assert "Encapsulation" in over.partition("Unclear")[0]
    assert (project.out / "figures" / "comparison.pdf").read_bytes().startswith(b"%PDF")
    assert "other results" in project.call("compare", *runs, "--out", runs[0], status=2)


def test_another_provider_of_sha_3_is_pointed_out(imported):
    text = "SHA-3: {}\nOperation | Iterations | | | | CPU cycles | \nS||||||\nsign|9|1|1|1|50|1\n"
    own, same, other = (imported(text.format(name)) for name in ("C", "C", "OpenSSL"))
    assert other.row("builds")["symmetric"] == "OpenSSL"
    assert "`liboqs' SHA-3 (C)` and `OpenSSL`" in told(compare(own, other))
    assert "symmetric" not in told(compare(own, same))
