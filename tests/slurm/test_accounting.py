"""A site with an accounting database, limits, reservations, a second cluster and Lmod."""

import getpass
import signal

import pytest

from pqcycles.build.toolchains.conda import installed_package
from support.loopback import running_cluster
from support.runs import finish, install_gcc, wait_until

pytestmark = pytest.mark.slow

ON_N1 = ("--profile", "slurm", "--node", "n1")
LIMITS = {
    "brief": "MaxWall=00:01:00",
    "narrow": "MaxTRESPerJob=cpu=1",
    "single": "MaxJobsPerUser=1",
}


@pytest.fixture(scope="module")
def accounted():
    with running_cluster(accounting=True) as cluster:
        for name, limit in LIMITS.items():
            cluster.ask("sacctmgr", "-i", "add", "qos", name, limit)
        user, allowed = getpass.getuser(), f"qos=normal,{','.join(LIMITS)}"
        cluster.ask("sacctmgr", "-i", "add", "account", "physics", allowed)
        cluster.ask(
            "sacctmgr", "-i", "add", "user", user, "account=physics", "defaultaccount=physics"
        )
        wait_until(lambda: "physics" in cluster.ask("sshare", "--Users"))
        yield cluster


@pytest.fixture
def cluster(accounted):
    yield accounted
    accounted.reset()
    accounted.other().reset()


def profile(site, **keys):
    site.write("ours/config.yaml", {"executor": "slurm"} | keys)
    return "--profile", "ours"


def test_a_cancelled_job_and_an_outage_of_the_database_are_noticed(site, cluster):
    options = (*profile(site, **{"slurm-status-command": "sacct"}), "--account", "physics")
    run = site.held_study().start_and_hold(*options)
    [job] = cluster.queue()
    cluster.ask("scancel", job)
    assert f"The SLURM job {job} was cancelled" in finish(run, 1)
    assert "CANCELLED by" in cluster.ask("sacct", "-XnP", "-j", job, "-o", "state")

    cluster.reset()
    run = site.start_and_hold(*options)
    with cluster.slurmdbd_stopped():
        site.release()
        finish(run, 0)
    assert [scheme for scheme, _, _ in site.measured()] == ["Held", "Toy"]


@pytest.mark.parametrize(
    ("qos", "reason", "fix"),
    [
        ("brief", "QOSMaxWallDurationPerJobLimit", "--time-limit"),
        ("narrow", "QOSMaxCpuPerJobLimit", "--shared"),
    ],
)
def test_a_limit_that_can_never_be_met_stops_the_run(site, cluster, qos, reason, fix):
    printed = site.measure(*ON_N1, "--qos", qos, status=1)
    assert f"can never start ({reason})" in printed and fix in printed
    assert not cluster.queue()


def test_the_doctor_does_not_wait_for_such_a_limit_either(site, cluster):
    printed = site.call("doctor", "--node", "n1", "--qos", "brief", status=1)
    assert "can never start (QOSMaxWallDurationPerJobLimit)" in printed


def test_each_new_reason_is_shown_and_a_limit_that_clears_is_waited_for(site, cluster):
    on_n1 = cluster.occupy("n1")
    run = site.start_measuring(*ON_N1, "--qos", "single")
    assert any("pending (Resources)" in line for line in run.stdout)
    on_n2 = cluster.occupy("n2", "--qos=single")
    cluster.ask("scontrol", "update", f"jobid={on_n2}", "priority=4294901760")
    wait_until(lambda: on_n2 in cluster.queue("RUNNING"))
    cluster.ask("scancel", on_n1)
    assert any("pending (QOSMaxJobsPerUserLimit)" in line for line in run.stdout)
    cluster.ask("scancel", on_n2)
    finish(run, 0)


def test_another_clusters_node_is_measured_and_ctrl_c_cancels_there(site, cluster):
    other = cluster.other()
    assert "cannot be reached" in site.measure(
        *profile(site, **{"default-resources": {"slurm_cluster": "nowhere"}}), status=2
    )
    options = (*profile(site, **{"default-resources": {"slurm_cluster": "other"}}), "--node", "m1")
    someone_elses = other.occupy("m1")
    run = site.start_measuring(*options)
    assert any("for m1: pending" in line for line in run.stdout)
    run.send_signal(signal.SIGINT)
    assert "interrupted" in finish(run, 1)
    assert other.queue() == [someone_elses]

    other.reset()
    site.measure(*options)
    assert site.measured() == [("Toy", "m1", 1)]


def test_a_reservation_and_the_memory_that_is_announced_and_lmod(site, cluster):
    lmod = installed_package("lmod=8.7.25", "this test") / "lmod" / "lmod"
    prefix = install_gcc(site, "modular")
    site.write("modules/gcc/13.lua", f'prepend_path("PATH", "{prefix}/bin")')
    site.environment |= {"MODULESHOME": str(lmod), "MODULEPATH": str(site.path / "modules")}
    site.own_cache()
    site.study(compilers=["module:gcc/99"])
    assert "cannot load the module gcc/99" in site.measure(status=2)

    site.study(compilers=["module:gcc/13"], variants=["ref"])
    keys = {"slurm-reservation": "ours", "default-resources": {"mem_mb_per_cpu": 100}}
    keys["set-resources"] = {"measure": {"mem_mb": 1234}}
    options = (*profile(site, **keys), "--node", "n2")
    assert "--reservation=ours" in site.measure(*options, status=2)
    reservation = ("nodes=n2", "starttime=now", "duration=60", f"users={getpass.getuser()}")
    cluster.ask("scontrol", "create", "reservation=ours", *reservation)
    try:
        assert "and 1234 MB" in site.measure(*options)
        known = cluster.job(site.jobs()[0]["slurm_job_id"])
    finally:
        cluster.reset()
        cluster.ask("scontrol", "delete", "reservation=ours")
    assert (known["Reservation"], known["MinMemoryNode"]) == ("ours", "1234M")
    assert (prefix / "bin/gcc.used").exists()
