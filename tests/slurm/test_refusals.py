"""What SLURM would reject, or leave waiting for ever, is refused before any work."""

import pytest

pytestmark = pytest.mark.slow


def refused(site, cluster, *arguments):
    queued = cluster.ever_queued()
    printed = site.run(*arguments, status=2)
    assert cluster.ever_queued() <= queued
    assert not site.out.exists()
    return printed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--node n3", "n3"),
        ("--node n1;touch${IFS}x", "not allowed"),
        ("--node n[1-2]", "one node's name"),
        ("--partition mian", "main"),
        ("--partition closed", "closed is down"),
        ("--partition short --node n1", "n1 is not in the partition short"),
        ("--partition short --time-limit 1h", "allows 20"),
        ("--constraint green", "Invalid feature"),
        ("--constraint red --node n2", "SLURM would refuse"),
        ("--time-limit 30", "with a unit"),
    ],
)
def test_a_bad_setting(site, cluster, options, cause):
    assert cause in refused(site, cluster, "--profile", "slurm", *options.split())


@pytest.mark.parametrize("state", ["down", "drain"])
def test_a_node_that_takes_no_jobs(site, cluster, state):
    cluster.set_node("n2", state)
    printed = refused(site, cluster, "--profile", "slurm", "--node", "n1", "--node", "n2")
    assert f"n2 is {state}" in printed and "a bad fan" in printed


def test_an_account_that_is_not_the_users(site, cluster):
    site.put_on_path("sacctmgr", "echo physics")
    assert "physics" in refused(site, cluster, "--profile", "slurm", "--account", "phisics")
    for program in ("sacctmgr", "sshare"):
        site.put_on_path(program, "exit 1")
    assert "cannot be confirmed" in refused(site, cluster, "--profile", "slurm", "--account", "a")


def test_an_output_folder_that_cannot_be_written(site, cluster):
    site.out = site.path / "study.yaml" / "out"
    assert "not writable" in refused(site, cluster, "--profile", "slurm", "--node", "n1")


def test_a_node_without_a_profile_that_submits(site, cluster):
    assert "--profile slurm" in refused(site, cluster, "--node", "n1")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"executor": "lsf"}, "cannot pin"),
        ({"default-resources": {"slurm_cluster": "a,b"}}, "more than one cluster"),
        ({"set-resources": {"measure": {"mem_mb": 1, "mem_mb_per_cpu": 2}}}, "Keep one"),
        ({"set-resources": {"measure": {"mem_mb_per_cpu": 10**8}}}, "--mem-per-cpu=100000000"),
        ({"default-resources": {"slurm_extra": "--mem=1G"}}, "sets the memory"),
        ({"default-resources": ["slurm_partition=nowhere"]}, "nowhere"),
        ({"set-resources": {"measure": {"slurm_extra": "--nice"}}}, "would replace --nodelist"),
    ],
)
def test_a_bad_profile(site, cluster, keys, cause):
    site.write("ours/config.yaml", {"executor": "slurm"} | keys)
    assert cause in refused(site, cluster, "--profile", "ours")
