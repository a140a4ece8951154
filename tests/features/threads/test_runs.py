"""Whole runs on real threads: safe, unsafe in each way, and in processes."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import pqcycles
from pqcycles.runner.machine import Machine
from support.runs import Site

pytestmark = pytest.mark.slow

COUNTS = {"warm_ups": 2, "means": 3, "calls": 99}  # odd, so that two keys do not divide them
RACES = {"Buffer": "RACE_BUFFER", "Wiped": "RACE_WIPED", "Heap": "RACE_HEAP", "Local": "RACE_NONE"}
MANY = len(os.sched_getaffinity(0)) + 1


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("threads"))) as site:
        shutil.copy(Path(__file__).with_name("racy.c"), site.path / "toy")
        for name, race in RACES.items():
            site.add_toy(name, race, files="racy.c")
        yield site


def measured(site, **keys):
    common = {"variants": "ref", "operations": ["encaps", "decaps"], "counts": COUNTS}
    site.study(**common | {"threads": MANY, "protocol": "min-of-means", "budget": "0.5s"} | keys)
    site.measure()
    return pqcycles.open_run(site.out)


@pytest.fixture(scope="module")
def on_threads(site):
    run = measured(site, schemes=list(RACES))
    return run.table("threads").set_index("scheme"), run.table("notices")


@pytest.mark.parametrize(
    ("scheme", "reason"),
    [
        ("Buffer", "static data changes during calls: scratch in racy.c"),
        ("Wiped", "static data changes during calls: scratch in racy.c"),
        (
            "Heap",
            f"on {MANY} threads decaps does not give back what encaps put in, "
            "and not in as many processes",
        ),
    ],
)
def test_shared_state_is_named_and_gets_no_number(on_threads, scheme, reason):
    table, notices = on_threads
    rows = table.loc[scheme]
    assert len(rows) == 8 and set(zip(rows["status"], rows["reason"], strict=True)) == {
        ("thread-unsafe", reason)
    }
    assert rows[["mean_slowdown", "max_slowdown", "normalised_latency"]].isna().all(axis=None)
    assert f"{scheme} (ref) is thread-unsafe: {reason}" in notices["text"].sum()


def test_thread_local_data_and_a_first_calls_set_up_are_safe(site, on_threads):
    """This build also fails if a worker gives it the same key again and again."""
    rows = on_threads[0].loc["Local"]
    assert set(rows["status"]) == {"ok"} and set(rows["experiment"]) == {"all", "single"}
    assert dict(zip(rows["threads"], rows["placement"], strict=True)) == {
        1: "cores",
        MANY: "oversubscribed",
    }
    assert (rows["max_slowdown"] >= rows["mean_slowdown"]).all()
    assert (rows[["mean_slowdown", "operations_per_second", "normalised_latency"]] > 0).all(
        axis=None
    )

    [job] = [
        job for job in site.jobs() if (job["scheme"], job["pass_name"]) == ("Local", "threads")
    ]
    assert job["affinity"] == job["granted"]
    workers = pd.read_parquet(site.out / "raw" / job["name"] / "workers.parquet")
    layouts = job["found"]["layouts"]
    asked = [layouts[row.layout]["cpus"][row.worker] for row in workers.itertuples()]
    assert list(workers["cpu"]) == asked
    if not Machine().siblings(job["cpu"]):
        assert "says nothing about SMT" in on_threads[1]["text"].sum()


def test_processes_measure_what_threads_cannot(site, on_threads):
    run = measured(site, schemes=["Buffer", "Heap"], workers="processes")
    rows = run.table("threads")
    assert set(rows["scheme"]) == {"Buffer", "Heap"} and set(rows["status"]) == {"ok"}
    assert set(rows["workers"]) == {"processes"} and (rows["mean_slowdown"] > 0).all()
    assert "Buffer (ref) ran in processes, and is not safe" in run.table("notices")["text"].sum()
    assert ("Buffer", "the settings of threads changed") in site.set_aside()


def test_the_vector_code_of_hqc_rmrs_is_caught(tmp_path):
    if not {"avx2", "bmi1", "pclmulqdq"} <= Machine().features(0):
        pytest.skip("this processor cannot run it")
    with closing(Site(tmp_path)) as site:
        rows = measured(site, schemes="HQC-RMRS-128", variants="avx2").table("threads")
    assert set(rows["status"]) == {"thread-unsafe"}
    assert set(rows["reason"]) == {"static data changes during calls: u in kem.c"}


def test_fastest_runs_after_the_timing_and_takes_its_cheapest_build(tmp_path):
    with closing(Site(tmp_path)) as site:
        run = measured(site, schemes="Toy", variants=["refo0", "ref"], thread_variants="fastest")
        timing, threads = sorted(site.jobs(), key=lambda job: job["started"])
    assert (timing["pass_name"], threads["pass_name"]) == ("", "threads")
    costs = run.table("summary").query("variant != 'control'").groupby("variant")["cost"].sum()
    assert set(run.table("threads")["variant"]) == {costs.idxmin()}
