"""Changes to Snakemake's SLURM executor that none of its settings can make.

tests/slurm/test_patches.py shows that each is still needed, and pyproject.toml pins the packages.
"""

import asyncio
import os
import shlex
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from pqcycles.slurm.controller import Controller
from pqcycles.slurm.queue import FAILED_STATES, Queue
from pqcycles.util.errors import Failure

_PAUSE_PER_SECOND_WAITED = 0.05
_LONGEST_PAUSE_SECONDS = 60


def patch_executors() -> None:
    """Snakemake has loaded its plugins by the time that it reads the Snakefile."""
    if plugin := sys.modules.get("snakemake_executor_plugin_slurm"):
        _quote_paths(
            plugin.Executor, sys.modules["snakemake_executor_plugin_slurm_jobstep"].Executor
        )
        _escape_log_paths(plugin)
        plugin.Executor.check_active_jobs = _check_active_jobs


def _quote_paths(*executors: Any) -> None:
    """A job's command has Python's path unquoted, and other paths as `repr` quotes them."""
    utils: Any = sys.modules["snakemake_interface_executor_plugins.utils"]
    original = utils.format_cli_value

    def for_a_shell(value: object, quote: bool = False, base64_encode: bool = False) -> Any:
        if isinstance(value, str) and quote and not base64_encode and not utils.is_quoted(value):
            return shlex.quote(value)
        return original(value, quote=quote, base64_encode=base64_encode)

    utils.format_cli_value = for_a_shell
    for executor in executors:
        executor.get_python_executable = lambda _: shlex.quote(sys.executable)


def _escape_log_paths(plugin: Any) -> None:
    """Puts SLURM's logs in the run folder, which is the working folder, whatever its path.

    In --slurm-logdir, Snakemake expands $, the plugin refuses %j, and sbatch expands any other %.
    """
    select_logdir, submit_command = plugin._select_logdir, plugin.get_submit_command

    def logdir(workflow: Any) -> Any:
        return select_logdir(workflow) if workflow.executor_settings.logdir else Path("logs/slurm")

    def command(job: object, params: dict[str, Any], **options: Any) -> Any:
        log = params["slurm_logfile"].absolute()
        escaped = Path(_as_literal(str(log.parent)), log.name)
        return submit_command(job, params | {"slurm_logfile": escaped}, **options)

    plugin._select_logdir, plugin.get_submit_command = logdir, command


def _as_literal(path: str) -> str:
    """sbatch reads % in a log's path as a pattern, unless the path has a backslash."""
    return path.replace("\\", "\\\\") if "\\" in path else path.replace("%", "%%")


async def _check_active_jobs(self: Any, active_jobs: list[Any]) -> AsyncIterator[Any]:
    """Reports the jobs that have ended, and yields the others.

    The plugin's own version waits for ever for a job that was preempted, that the controller has
    forgotten, or that sacct shows as `CANCELLED by 0`, and for all jobs after one failed query.
    It also adds 10 s to its pause each time, which can double a short job's time.
    """
    waited = time.monotonic() - vars(self).setdefault("first_poll", time.monotonic())
    self.next_seconds_between_status_checks = max(
        self.workflow.executor_settings.init_seconds_before_status_checks,
        min(_LONGEST_PAUSE_SECONDS, _PAUSE_PER_SECOND_WAITED * waited),
    )
    if not active_jobs:
        return
    queue = Queue(Controller(), self.run_uuid)  # the supervisor's environment names the cluster
    try:
        states = {job.id: job.state for job in await asyncio.to_thread(queue.jobs)}
    except Failure:  # the supervisor says so, and ends an outage that lasts
        states = {active.external_jobid: "UNANSWERED" for active in active_jobs}
    for active in active_jobs:
        log = active.aux["slurm_logfile"]
        state = states.get(active.external_jobid) or _state_from_outputs(active.job)
        if state == "COMPLETED":
            self.report_job_success(active)
            if not self.workflow.executor_settings.keep_successful_logs:
                log.unlink(missing_ok=True)
        elif state in FAILED_STATES:
            message = f"The SLURM job {active.external_jobid} ended as {state}. "
            self.report_job_error(active, msg=message, aux_logs=[str(log)])
        else:
            yield active


def _state_from_outputs(job: Any) -> str:
    """For a job that ended so long ago that the controller has forgotten it."""
    return "COMPLETED" if all(map(os.path.exists, job.output)) else "FAILED"
