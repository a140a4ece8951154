"""After each fault the same command goes on, and measures nothing twice."""

import shutil
import signal

import pytest

from pqcycles.util.places import ROOT
from support.runs import finish, kill_family, wait_until

pytestmark = pytest.mark.slow

ON_N1 = ("--profile", "slurm", "--node", "n1")
PLAIN = ("--profile", ROOT / "config/profiles/slurm", "--until", "measure", "--config")


@pytest.fixture
def held(site):
    return site.held_study()


def test_scancel_preemption_a_dead_node_and_a_time_limit_in_turn(held, cluster):
    def time_is_up(job):
        cluster.ask("scontrol", "update", f"jobid={job}", "endtime=now+1")

    faults = {
        "was cancelled": lambda job: cluster.ask("scancel", job),
        "was preempted": lambda _: cluster.occupy("n1", "--partition=urgent"),
        "lost its node": lambda _: cluster.set_node("n1", "down"),
        "reached its time limit": time_is_up,
    }
    first = None
    for cause, strike in faults.items():
        run = held.start_and_hold(*ON_N1)
        [job] = cluster.queue()
        strike(job)
        printed = finish(run, 1)
        assert f"The SLURM job {job} {cause}" in printed and printed.count("The SLURM job") == 1
        assert held.measured() == [("Toy", "n1", 1)]
        first = first or held.raw_files()
        cluster.reset()

    held.release()
    held.measure(*ON_N1)
    assert held.measured() == [("Held", "n1", 1), ("Toy", "n1", 1)]
    assert first.items() < held.raw_files().items()


def test_ctrl_c_cancels_our_jobs_alone_and_sigkill_loses_none(held, cluster):
    both = (*ON_N1, "--node", "n2")
    someone_elses = cluster.occupy("n2")
    run = held.start_and_hold(*both)
    wait_until(lambda: cluster.queue("PENDING"))
    run.send_signal(signal.SIGINT)
    assert "interrupted" in finish(run, 1)
    assert cluster.queue() == [someone_elses]

    wait_until(lambda: not cluster.queue("COMPLETING"))
    run = held.start_and_hold(*both)
    wait_until(lambda: cluster.queue("PENDING"))
    kill_family(run)
    queued = cluster.ever_queued()
    run = held.start_measuring(*both)
    assert "Waiting for 2 SLURM job(s) of an earlier run" in run.stdout.readline()
    cluster.ask("scancel", someone_elses)
    held.release()
    finish(run, 0)

    assert cluster.ever_queued() <= queued
    assert held.measured() == [(s, node, 1) for s in ("Held", "Toy") for node in ("n1", "n2")]


def test_plain_snakemake_waits_for_earlier_jobs_and_notices_preemption(held, cluster):
    options = (*PLAIN, "out=out", "nodes=n1")
    someone_elses = cluster.occupy("n1")
    run = held.start_snakemake(*options)
    wait_until(lambda: set(cluster.queue("PENDING")) - {someone_elses})
    kill_family(run)
    study = (held.path / "study.yaml").rename(held.path / "moved.yaml")
    held.hold()
    cluster.ask("scancel", someone_elses)
    wait_until(held.is_held)
    study.rename(held.path / "study.yaml")  # the queued job did without it

    run = held.start_snakemake(*options)
    assert any("Waiting for 1 SLURM job(s) of an earlier run" in line for line in run.stderr)
    [earlier] = cluster.queue()
    cluster.ask("scancel", earlier)
    [job] = wait_until(lambda: set(cluster.queue("RUNNING")) - {earlier})
    assert any(f"SLURM job {job} for n1" in line for line in run.stderr)
    cluster.occupy("n1", "--partition=urgent")
    assert f"The SLURM job {job} was preempted" in finish(run, 1)
    assert held.measured() == [("Toy", "n1", 1)]


@pytest.mark.parametrize("plain", [False, True])
def test_a_job_does_not_wait_for_ever_for_a_node_that_is_drained(site, cluster, plain):
    someone_elses = cluster.occupy("n1")
    run = site.start_snakemake(*PLAIN, "nodes=n1") if plain else site.start_measuring(*ON_N1)
    wait_until(lambda: set(cluster.queue("PENDING")) - {someone_elses})
    cluster.set_node("n1", "drain")

    assert "its node n1 is draining (a bad fan)" in finish(run, 1)
    assert cluster.queue() == [someone_elses]


def test_a_controller_that_is_silent_and_then_has_forgotten_the_job(site, cluster):
    silent, squeue = site.path / "silent", shutil.which("squeue")
    forgetful = f'{squeue} "$@" | grep -v COMPLET; true'
    site.put_on_path("squeue", f"[ ! -e {silent} ] || exit 1; {forgetful}")
    run = site.held_study().start_and_hold(*ON_N1)
    silent.touch()
    assert any("SLURM does not answer" in line for line in run.stdout)
    site.release()
    wait_until(lambda: not cluster.queue())
    silent.unlink()
    finish(run, 0)
    assert site.measured() == [("Held", "n1", 1), ("Toy", "n1", 1)]
