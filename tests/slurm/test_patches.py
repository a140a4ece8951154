"""The SLURM plugin's faults, without our patches. When a test here fails, delete its patch."""

import shlex
import shutil
import subprocess
import sys

import pytest

from support.runs import finish, wait_until

pytestmark = pytest.mark.slow

SNAKEFILE = """
rule job:
    output: "done"
    resources: runtime=5, mem_mb=100, mpi=""
    shell: "{command}; touch done"
"""


def submit(site, *options, command="true", python=sys.executable):
    site.write("Snakefile", SNAKEFILE.format(command=command))
    unpatched = [python, "-m", "snakemake", "--executor=slurm", "--jobs=1"]
    settings = ["--slurm-pass-command-as-script", "--slurm-status-command=squeue"]
    polling = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    return site.start(*settings, *polling, *options, command=unpatched)


def test_paths_reach_a_shell_without_proper_quotes(site):
    from snakemake_interface_executor_plugins.utils import format_cli_arg

    assert shlex.split(format_cli_arg("--snakefile", "a\\b")) != ["--snakefile", "a\\b"]

    (site.path / "a b").symlink_to(sys.prefix)
    site.put_on_path("sbatch", f"cat >{site.path}/script; exit 1")
    finish(submit(site, python=site.path / "a b/bin/python"), 1)
    assert f"\n{site.path}/a b/bin/python -m snakemake" in (site.path / "script").read_text()


def test_a_log_folder_with_a_job_id_pattern_is_refused(site):
    run = submit(site, f"--slurm-logdir={site.path}/5%j")
    assert "jobid placeholder in logfile directory" in "".join(run.communicate(timeout=300))


def test_other_patterns_in_a_log_folder_reach_sbatch(site):
    site.put_on_path("sbatch", f'echo "$*" >{site.path}/asked; exit 1')
    finish(submit(site, f"--slurm-logdir={site.path}/5%u"), 1)
    assert f"--output {site.path}/5%u/" in (site.path / "asked").read_text()


def test_the_pause_between_polls_grows_by_ten_seconds_whatever_the_settings(site, cluster):
    polls, squeue = site.write("polls", ""), shutil.which("squeue")
    site.put_on_path(
        "squeue", f'case "$*" in *--name*) date +%s >>{polls};; esac; exec {squeue} "$@"'
    )
    submit(site, command="sleep 600")
    wait_until(lambda: len(polls.read_text().split()) >= 2)
    first, second = map(int, polls.read_text().split()[:2])
    assert second - first >= 10


def test_one_failed_query_makes_it_forget_its_jobs(site, cluster):
    failed, squeue = site.write("failed", ""), shutil.which("squeue")
    once = f"[ -s {failed} ] || {{ echo once >{failed}; exit 1; }}"
    site.put_on_path("squeue", f'case "$*" in *--name*) {once};; esac; exec {squeue} "$@"')
    run = submit(site, "--slurm-status-attempts=1")
    wait_until(lambda: failed.read_text() and (site.path / "done").exists() and not cluster.queue())
    with pytest.raises(subprocess.TimeoutExpired):
        run.wait(5)
