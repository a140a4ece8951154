"""Whole run folders of known truth, through to their tables."""

import json
import shutil

import numpy as np
import pytest

import pqcycles
from pqcycles.model.runfolder.selection import select_jobs
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from support.simulated import CALIBRATION, Noise, add_job, simulated_run

COSTS = {
    "ntt": {"refo0": 32_000, "refnv": 8000, "ref": 8000, "avx2": 200},
    "encaps": {"refo0": 480_000, "refnv": 200_000, "ref": 160_000, "avx2": 32_000},
}
SMALL = {"encaps": {"ref": 30_000, "avx2": 10_000}}
DESIGN = {
    "builds": "machine scheme variant compiler flags implementation symmetric status reason",
    "summary": "machine scheme operation variant compiler unit samples q1 median q3 mean ci_low ci_high quality",
    "speedups": "machine scheme operation compiler baseline variant speedup ci_low ci_high p_value "
    "cliffs_delta verdict",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return simulated_run(tmp_path_factory.mktemp("run"), {"A": COSTS}, noise=Noise(disturbed=0.4))


@pytest.fixture(scope="module")
def tables(folder):
    return analyse(folder).tables


def notices(analysis):
    return dict(analysis.tables["notices"][["topic", "text"]].to_numpy())


def test_tables_have_the_designs_columns(tables):
    for name, columns in DESIGN.items():
        assert list(tables[name].columns[: len(columns.split())]) == columns.split()


def test_cycles_are_recovered_from_ticks_through_disturbance(tables):
    assert len(tables["summary"]) == 10
    for row in tables["summary"].itertuples():
        truth = COSTS[row.operation].get(row.variant, COSTS[row.operation]["avx2"])
        assert (row.median, row.mean) == pytest.approx((truth, truth), rel=0.003)
        assert row.ci_low < row.median < row.ci_high and row.q1 <= row.median <= row.q3
        assert (row.unit, row.quality, row.varies) == ("cycles", "ok", False)
        assert 0.5 < row.samples / row.samples_taken < 0.7


def test_each_pair_has_a_row_and_the_control_has_one(tables):
    rows = tables["speedups"].query("operation == 'ntt'").set_index(["baseline", "variant"])
    assert dict(rows["verdict"]) == {
        ("refo0", "refnv"): "faster",
        ("refo0", "ref"): "faster",
        ("refo0", "avx2"): "faster",
        ("refnv", "ref"): "same",
        ("refnv", "avx2"): "faster",
        ("ref", "avx2"): "faster",
        ("avx2", "control"): "same",
    }
    simd = rows.loc["ref", "avx2"]
    assert (
        simd["ci_low"] < 40 < simd["ci_high"]
        and simd["cliffs_delta"] == 1
        and simd["p_value"] < 1e-8
    )


def test_the_factors_multiply_to_the_total(tables):
    factors = tables["factors"].query("operation == 'encaps'").set_index("factor")
    expected = {
        "optimisation": 2.4,
        "auto-vectorisation": 1.25,
        "hand-written SIMD": 5,
        "total": 15,
    }
    assert dict(factors["speedup"]) == pytest.approx(expected, rel=0.005)
    assert factors["speedup"][:3].prod() == pytest.approx(factors["speedup"]["total"])
    assert factors["share"][:3].sum() == pytest.approx(1)


def test_the_public_reader(folder, tables):
    run = pqcycles.open_run(folder.path)
    assert run.table("summary").equals(tables["summary"])
    samples = run.samples()
    assert len(samples) == tables["summary"]["samples_taken"].sum()
    assert samples.query("operation == 'ntt' and variant == 'avx2'")["cost"].min() == pytest.approx(
        200, rel=0.03
    )


@pytest.mark.parametrize(
    ("noise", "cause"), [(Noise(disturbed=1), "never found"), (Noise(cpu_taken=0.5), "same CPU")]
)
def test_a_run_that_is_never_quiet_gives_upper_bounds(tmp_path, noise, cause):
    analysis = analyse(simulated_run(tmp_path, {"A": SMALL}, noise=noise))
    summary = analysis.tables["summary"]
    assert (
        set(summary["quality"]) == {"noisy"}
        and (summary["samples"] == summary["samples_taken"]).all()
    )
    assert summary["upper_bound"].all() and analysis.tables["speedups"]["upper_bound"].all()
    assert set(analysis.tables["speedups"]["verdict"]) == {"unclear"}
    assert cause in notices(analysis)["noisy"]


def test_a_control_that_differs_is_said(tmp_path):
    analysis = analyse(simulated_run(tmp_path, {"A": SMALL}, noise=Noise(control=1.05)))
    assert "too noisy" in notices(analysis)["control"]


def test_a_cost_that_varies_by_design_gets_its_mean(tmp_path):
    summary = analyse(simulated_run(tmp_path, {"A": SMALL}, noise=Noise(input=0.5))).tables[
        "summary"
    ]
    row = summary.iloc[0]
    assert row["varies"] and row["ci_low"] < 30_000 < row["ci_high"]
    assert row["mean_ci_low"] < 30_000 * 1.1331 < row["mean_ci_high"]  # exp(0.5 ** 2 / 2)


@pytest.mark.parametrize("noise", [Noise(sample=0.15), Noise(layout=0.5)])
def test_a_spread_that_does_not_follow_the_input_is_not_by_design(tmp_path, noise):
    folder = simulated_run(tmp_path, {"A": SMALL}, noise=noise)
    assert not analyse(folder).tables["summary"]["varies"].any()


def test_a_tail_that_the_machine_cannot_explain_comes_from_the_schemes_own_coins(tmp_path):
    row = (
        analyse(simulated_run(tmp_path, {"A": SMALL}, noise=Noise(sample=0.6)))
        .tables["summary"]
        .iloc[0]
    )
    assert row["varies"] and row["cost_ci_low"] < 30_000 * np.exp(0.6**2 / 2) < row["cost_ci_high"]


@pytest.mark.parametrize(
    "change",
    [{"cpu_model": "Another"}, {"calibration": CALIBRATION.model_copy(update={"unit": "ticks"})}],
)
def test_machines_are_never_pooled(tmp_path, change):
    folder = simulated_run(tmp_path, {"A": SMALL}, jobs=1, nodes=("n1", "n2"))
    add_job(folder, "A", {"encaps": {"ref": 60_000, "avx2": 10_000}}, "n1", 2, **change)
    analysis = analyse(folder)
    medians = analysis.tables["summary"].query("variant == 'ref'").set_index("machine")["median"]
    assert dict(medians) == pytest.approx({"n1": 30_000, "n1#2": 60_000, "n2": 30_000}, rel=0.01)
    assert "changed between jobs" in notices(analysis)["machine"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda job: (job / "samples.parquet").write_bytes(b"PAR1"),
            "not the file that job.json lists",
        ),
        (lambda job: (job / "job.json").write_text("{"), "damaged"),
        (lambda job: (job / "job.json").write_text(json.dumps({"format": 99})), "Upgrade"),
        (lambda job: shutil.copytree(job, job.with_name("copy")), "must not count twice"),
    ],
)
def test_damaged_raw_data_is_refused_by_name(tmp_path, damage, message):
    folder = simulated_run(tmp_path, {"A": SMALL}, jobs=1)
    damage(next(folder.raw.iterdir()))
    with pytest.raises(BadInput, match=f"raw/.*{message}"):
        analyse(folder)


def test_a_job_that_one_node_still_lacks_is_said(tmp_path):
    folder = simulated_run(tmp_path, {"A": SMALL}, jobs=2)
    assert "unfinished" not in notices(analyse(folder))
    add_job(folder, "A", SMALL, "n2", 1)
    assert "Not every job has finished for A" in notices(analyse(folder))["unfinished"]


@pytest.mark.parametrize(
    ("timeout", "reasons"), [(5, []), (6, ["a build timed out, and the timeout has been raised"])]
)
def test_a_raised_timeout_gives_a_build_that_timed_out_another_chance(tmp_path, timeout, reasons):
    folder = simulated_run(tmp_path, {"A": SMALL}, jobs=1, timeout=5)
    run, (job,) = folder.record(), folder.jobs()
    run = run.model_copy(update={"study": run.study.model_copy(update={"timeout": timeout})})
    late = job.model_copy(
        update={"builds": [b.model_copy(update={"status": "timeout"}) for b in job.builds]}
    )
    assert [reason for _, reason in select_jobs(run, {}, [job, late]).set_aside] == reasons
