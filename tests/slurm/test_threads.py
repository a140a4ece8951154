"""A study of threads on a real SLURM."""

import pytest

pytestmark = pytest.mark.slow


def test_threads_get_the_whole_node_where_the_site_would_give_less(site, cluster):
    site.environment["SLURM_HINT"] = "nomultithread"
    site.study(threads=2, variants="ref", counts={"means": 2, "calls": 10})
    assert "needs the whole node" in site.measure("--profile", "slurm", "--shared", status=2)
    site.measure("--profile", "slurm", "--node", "n1")

    [job] = [job for job in site.jobs() if job["pass_name"] == "threads"]
    known = cluster.job(job["slurm_job_id"])
    node = cluster.ask("sinfo", "--noheader", "--nodes=n1", "--format=%c").split()[0]
    assert known["OverSubscribe"] == "NO" and known["NumCPUs"] == node
    assert job["found"]["cpus"] == len(job["granted"]) == int(node)
    assert len(job["affinity"]) >= min(2, int(node))
