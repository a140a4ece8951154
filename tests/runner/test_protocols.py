"""Real measurements of a toy scheme. No test here needs the machine to be quick or quiet."""

import os
import subprocess
from collections import Counter
from contextlib import contextmanager

import pandas as pd
import pypdf
import pytest

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from pqcycles.runner.machine import Machine
from support.project import ONLY_MEASURE

pytestmark = pytest.mark.slow


def measured(project, **study):
    project.study(**study)
    project.run(*ONLY_MEASURE)
    (file,) = project.out.glob("raw/*/samples.parquet")
    return pd.read_parquet(file), analyse(RunFolder(project.out)).tables


def test_paired_keeps_probes_and_pairs_all_builds_in_each_process(project):
    raw, tables = measured(project, budget="3s")
    timed = raw[raw["operation"] != "(idle)"]
    assert (timed.groupby("process")["cpu"].nunique() == 1).all()
    # A process that runs out of quiet ends early, but each operation has one that is whole.
    inputs = timed[timed["input"] < 3].groupby(["operation", "process", "variant"], observed=True)
    whole = (inputs["input"].nunique() == 3).groupby(["operation", "process"], observed=True).sum()
    assert dict(whole.groupby("operation", observed=True).max()) == {
        "keygen": 3,
        "encaps": 3,
        "decaps": 3,
    }
    assert (raw[["latency_before", "throughput_after"]] > 0).all(axis=None)
    assert tables["summary"]["samples_taken"].sum() == len(timed)
    (job,) = project.jobs()
    assert job["affinity"] == job["cpus"] == sorted(set(raw["cpu"]))
    assert job["cpu"] == raw["cpu"].value_counts().idxmax()
    assert set(job["cpus"]) <= os.sched_getaffinity(0)
    assert job["container"] is None


def test_the_key_cpu_keeps_a_job_on_one_cpu(project):
    cpu = min(os.sched_getaffinity(0))
    raw, _ = measured(project, cpu=cpu)
    (job,) = project.jobs()
    assert (job["cpu"], job["cpus"], job["affinity"], set(raw["cpu"])) == (cpu, [cpu], [cpu], {cpu})


def test_a_cpu_that_was_not_granted_is_refused(project):
    project.study(cpu=8000)
    assert "may not use CPU 8000" in " ".join(project.run(*ONLY_MEASURE, status=2).split())


def test_spins_is_the_published_procedure(project):
    raw, tables = measured(project, protocol="spins", budget="10min", operations="encaps")
    assert raw.groupby("process")["variant"].nunique().tolist() == [1, 1, 1]
    ticks = raw.query("variant == 'ref'")["ticks"].to_numpy().reshape(1000, 20)
    row = tables["summary"].set_index("variant").loc["ref"]
    assert row["median"] == pd.DataFrame(ticks).median(axis=1).median()
    assert row["mean"] == pytest.approx(ticks.mean())
    assert (row["unit"], row["samples"], row["cut_short"]) == ("ticks", 1000, False)


def test_min_of_means_is_the_least_of_ten_means_of_a_hundred_calls(project):
    raw, tables = measured(project, protocol="min-of-means", budget="10min", operations="decaps")
    rows = raw.query("variant == 'ref'")
    assert rows["batch"].tolist() == [100] * 10
    least = tables["summary"].set_index("variant")["min_of_means"]
    assert least["ref"] == rows["ticks"].min() / 100
    assert tables["speedups"]["speedup"].iloc[0] == pytest.approx(least["refo0"] / least["ref"])


def test_repeat_takes_its_count_as_a_setting_and_says_when_the_budget_cut_it_short(project):
    study = {"protocol": "repeat", "counts": {"repeats": 100_000}, "clock": "monotonic"}
    raw, tables = measured(project, **study, budget="0.05s", operations="keygen")
    ticks = raw.query("variant == 'ref'")["ticks"]
    row = tables["summary"].set_index("variant").loc["ref"]
    assert (row["q1"], row["median"], row["q3"]) == tuple(ticks.quantile([0.25, 0.5, 0.75]))
    assert row["cut_short"] and row["unit"] == "ns" and "budget" in set(tables["notices"]["topic"])


def test_an_operation_that_outlasts_the_budget_is_timed_once_and_is_noisy(project):
    project.add_toy("Toy", "TOY_WORK=20000000")
    raw, tables = measured(project, budget="1ms", variants="ref", operations="encaps")
    assert (raw.query("operation == 'encaps'")["latency_inside"] > 0).all()
    summary = tables["summary"]
    assert set(summary["quality"]) == {"noisy"} and set(summary["replicates"]) == {1}
    assert (summary["ci_low"] < 0.91 * summary["median"]).all()
    assert set(tables["speedups"]["verdict"]) == {"unclear"}


@contextmanager
def busy(cpus):
    loop = ["timeout", "600", "sh", "-c", "while :; do :; done"]
    processes = [subprocess.Popen(["taskset", "-c", str(cpu), *loop]) for cpu in cpus]
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
            process.wait()


def run_pinned(project, cpu, busy_cpus):
    project.study(variants="ref", operations="encaps", budget="2s", cpu=cpu)
    with busy(busy_cpus):
        project.run(*ONLY_MEASURE)
    printed = project.run()
    assert {row["quality"] for row in project.table("summary")} == {"noisy"}
    assert project.jobs()[0]["ended_by"] == "budget"
    pages = [page.extract_text() for page in pypdf.PdfReader(project.out / "paper.pdf").pages]
    assert "noisy" in pages[0].partition("Abstract")[0]
    return printed, " ".join(" ".join(pages).split())


def test_a_busy_process_on_the_same_cpu_makes_the_answer_noisy(project):
    cpu = max(os.sched_getaffinity(0))
    printed, paper = run_pinned(project, cpu, [cpu])
    assert "on the same CPU" in printed and "on the same CPU" in paper
    assert "Stop it" in printed and "Stop it" not in paper


def test_a_busy_process_on_the_other_cpu_keeps_a_new_quiet_value_from_being_trusted(project):
    project.environment["PQCYCLES_CACHE"] = str(project.path / "cache")
    machine, (*others, cpu) = Machine(), sorted(os.sched_getaffinity(0))
    neighbours = machine.siblings(cpu) or (others if machine.virtual() else [])
    if not 0 < len(neighbours) < 8 or len(others) + 1 != os.cpu_count():
        pytest.skip("no other CPU of ours can share this core")
    for text in run_pinned(project, cpu, neighbours):
        assert "are noisy" in text
    raw = pd.read_parquet(next(project.out.glob("raw/*/samples.parquet")))
    assert raw["neighbour_busy_percent"].min() > 85


def test_a_published_protocol_gives_every_build_the_same_input(project):
    source = project.path / "toy" / "toy.c"
    note = (
        'FILE *f = fopen(KEYS, "a"); fprintf(f, "%02x%02x%02x\\n", sk[0], sk[1], sk[2]); fclose(f);'
    )
    noting = f"if (faults_are_due()) {{ {note} }}\n    misbehave(ss);"
    source.write_text(source.read_text().replace("misbehave(ss);", noting))
    project.add_toy("Toy", "FAULT_WHEN_TIMED", f'KEYS="{project.path}/keys"')
    raw, _ = measured(project, protocol="repeat", counts={"repeats": 5}, operations="decaps")
    timed = (project.path / "keys").read_text().split()
    assert raw["process"].nunique() == 3 and Counter(timed).most_common(1)[0][1] >= 15
