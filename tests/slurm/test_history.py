"""`pqcycles history` on a cluster."""

import json

import pytest

from support.repository import SLOWER, commit

pytestmark = pytest.mark.slow


def test_the_batches_of_a_history_are_jobs_on_the_nodes_in_turn(site):
    site.study(variants=["ref", "refo0"], operations=["encaps"], budget="0.2s")
    commit(site, "first")
    slower = commit(site, "slower", *SLOWER)
    nodes = (
        "--profile",
        "slurm",
        "--node",
        "n1",
        "--node",
        "n2",
        "--shared",
        "--time-limit",
        "9min",
    )
    site.call("history", "study.yaml", "HEAD", "--out", site.out, *nodes)
    jobs = [json.loads(file.read_text()) for file in site.out.glob("runs/*/raw/*/job.json")]
    assert {job["node"] for job in jobs} == {"n1", "n2"} and all(
        job["slurm_job_id"] for job in jobs
    )
    assert not any(job["exclusive"] for job in jobs)
    assert {row["status"] for row in site.table("history") if row["commit"] == slower} == {"ok"}
