"""Everything compares by one cost, on simulated runs whose medians and means disagree."""

import json

import pytest

from pqcycles.analysis.rows import each_row
from pqcycles.diff.identity import Identity
from pqcycles.diff.result import compared_versions
from pqcycles.diff.summary import summary
from pqcycles.exchange.compare.ratios import Terms
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.report.summary import pull_request
from pqcycles.exchange.compare.result import compared
from pqcycles.exchange.compare.sides import pairs_of, sides_of
from pqcycles.exchange.export import benchmark_action_bytes
from pqcycles.features.claims.resolve import with_claims
from pqcycles.features.cycles.report import cycle_tables
from pqcycles.planning.study import load_study
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.view import view_of
from pqcycles.results.analyse import analyse
from support.shipped import CATALOGUE
from support.simulated import Noise, simulated_run

TAILED, STEADY = "ML-DSA-44", "Falcon-512"
SLOW = 0.2  # the share of inputs that take longer
# TAILED signs faster than STEADY in the median, and slower in the mean. So does its avx2 build.
TRUTH = {
    TAILED: {"sign": {"ref": 100_000, "avx2": 80_000}, "verify": {"ref": 20_000, "avx2": 10_000}},
    STEADY: {"sign": {"ref": 120_000}, "verify": {"ref": 20_000}},
}
TAILS = {(TAILED, "sign", "ref"): 6, (TAILED, "sign", "avx2"): 21}  # means of 200k and 400k


def tailed_run(path, truth, tails, varying=(TAILED,)):
    schemes = {name: {"varies": ["sign"] * (name in varying)} for name in truth}
    noise = Noise(slow_inputs=SLOW, tails=tails)
    return simulated_run(path, truth, jobs=4, noise=noise, schemes=schemes)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tailed_run(tmp_path_factory.mktemp("tailed"), TRUTH, TAILS)


@pytest.fixture(scope="module")
def analysis(folder):
    return analyse(folder)


def test_ranks_and_the_fastest_build_follow_the_mean(analysis):
    rows = analysis.tables["fastest"].query("operation == 'sign'")
    shown = rows[["scheme", "variant", "statistic", "rank", "median_rank"]].to_numpy().tolist()
    assert shown == [[STEADY, "ref", "median", 1, 2], [TAILED, "ref", "mean", 2, 1]]
    assert list(rows["cost"]) == pytest.approx([120_000, 200_000], rel=0.1)


def test_the_front_follows_the_mean(analysis):
    points = analysis.tables["pareto"].set_index("scheme")
    assert dict(points["on_front"]) == {STEADY: True, TAILED: False}
    assert dict(points["statistic"]) == {STEADY: "median", TAILED: "mixed"}
    assert points.loc[TAILED, "cost"] == pytest.approx(220_000, rel=0.1)


def test_the_table_of_costs_shows_the_mean_and_says_so(analysis):
    row = analysis.tables["cycles"].query("variant == 'avx2'").iloc[0]
    assert (row["sign_statistic"], row["verify_statistic"]) == ("mean", "median")
    assert row["sign"] == row["sign_mean"] > 4 * row["sign_median"]
    assert row["sign_speedup"] == pytest.approx(0.5, rel=0.1) and not row["sign_best"]
    [table] = cycle_tables(view_of(analysis))
    assert table.caption.startswith("Median cycles (mean for sign of ML-DSA-44) per call")


def test_claims_follow_the_mean(folder):
    claims = [
        {"variant": "avx2", "baseline": "ref", "operations": "sign", "speedup": "at least 1"},
        {"variant": "ref", "schemes": TAILED, "baseline_scheme": STEADY, "operations": "sign"}
        | {"speedup": "0.4 to 0.8"},
    ]
    study = load_study(CATALOGUE, ("s.yaml", {"schemes": "any", "claims": claims}), "s")
    with_claims(folder.record(), study.claims, CATALOGUE).save(folder.record_file)
    judged = analyse(folder).tables["claims"][["verdict", "statistic"]]
    assert judged.to_numpy().tolist() == [["fails", "mean"], ["holds", "mean"]]


def test_the_export_gives_the_cost_with_its_own_interval(analysis):
    summary = analysis.tables["summary"]
    entries = {entry["name"]: entry for entry in json.loads(benchmark_action_bytes(summary))}
    [row] = each_row(summary.query("operation == 'sign' and variant == 'avx2'"))
    entry = entries["ML-DSA-44/sign/avx2"]
    assert entry["value"] == pytest.approx(row["mean"]) and entry["extra"].startswith("mean;")
    reach = max(row["mean"] - row["mean_ci_low"], row["mean_ci_high"] - row["mean"])
    assert entry["range"].endswith(f" {reach:.1f}")


@pytest.mark.parametrize(
    ("terms", "statistic", "ratio"),
    [
        (Terms(), "mean", 0.5),
        (Terms("median"), "median", 1),
        (Terms(wall_time=True), "mean", 0.5),
    ],
)
def test_compare_takes_the_mean_if_either_cost_is_one(tmp_path, analysis, terms, statistic, ratio):
    before = analyse(tailed_run(tmp_path, TRUTH, {}, varying=()))
    sides = [sides_of(name, run, "ref") for name, run in (("old", before), ("new", analysis))]
    result = compared(pairs_of(sides), terms, Check(0.1))
    rows = {(row["scheme"], row["operation"]): row for row in result.ratios}
    signing = rows.pop((TAILED, "sign"))
    assert (signing["statistic"], signing["ratio"]) == (statistic, pytest.approx(ratio, rel=0.1))
    assert {row["statistic"] for row in rows.values()} == {"median"}
    assert result.failed == (ratio < 1)
    assert [row["schemes"] for row in result.across] == [2, 2]  # pooled, whatever the statistic
    assert ("Over the limit. Mean" in pull_request(result)) == result.failed


def test_diff_fails_when_only_the_slow_calls_become_slower(tmp_path):
    truth = {TAILED: {"sign": {"ref@base": 100_000, "ref@new": 100_000}}}
    tails = {(TAILED, "sign", "ref@base"): 2, (TAILED, "sign", "ref@new"): 4.88}
    analysis = analyse(tailed_run(tmp_path, truth, tails))
    result = compared_versions(analysis, Identity(), {"base": "a", "new": "b"}, Check(0.01))
    [row] = result.ratios
    assert summary(result, Identity()).startswith("Failed") and row["statistic"] == "mean"
    assert row["other_cost"] / row["baseline_cost"] == pytest.approx(1.48, abs=0.06)
    assert row["ratio"] == pytest.approx(row["baseline_cost"] / row["other_cost"])


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["m A sign min_of_means"], "least mean cycles"),
        (["m A sign mean", "m B sign mean"], "mean cycles"),
        (["m A sign mean", "m A verify median"], "median cycles (mean for sign)"),
        (["m A sign mean", "m B sign median"], "median cycles (mean for A)"),
        (["m A sign mean", "n A sign median"], "median cycles (mean on m)"),
        (["m A sign mixed"], "median cycles (mean where the cost varies)"),
    ],
)
def test_a_caption_names_the_statistic_and_its_exceptions(rows, words):
    keys = ("machine", "scheme", "operation", "statistic")
    assert cost_name((dict(zip(keys, row.split(), strict=True)) for row in rows), "cycles") == words
