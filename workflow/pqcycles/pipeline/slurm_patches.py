"""Changes to Snakemake's SLURM executor that none of its settings can make.

tests/cluster/test_patches.py shows that each is still needed, and pyproject.toml pins the packages.
"""

import os
import shlex
import sys
import time
from pathlib import Path
from typing import Any

_PAUSE_PER_SECOND_WAITED = 0.05


def patch_executors() -> None:
    """Snakemake has loaded its plugins by the time that it reads the Snakefile."""
    if plugin := sys.modules.get("snakemake_executor_plugin_slurm"):
        _quote_paths(
            plugin.Executor, sys.modules["snakemake_executor_plugin_slurm_jobstep"].Executor
        )
        _escape_log_paths(plugin)
        _poll_in_proportion(plugin.Executor)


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
    """The plugin refuses a log folder whose path has %j, and lets sbatch expand any other %."""
    select_logdir, submit_command = plugin._select_logdir, plugin.get_submit_command

    def logdir(workflow: object) -> Any:
        folder = select_logdir(workflow)
        return Path(os.path.relpath(folder)) if "%j" in str(folder) else folder

    def command(job: object, params: dict[str, Any], **options: Any) -> Any:
        log = params["slurm_logfile"].absolute()
        escaped = Path(_as_literal(str(log.parent)), log.name)
        return submit_command(job, params | {"slurm_logfile": escaped}, **options)

    plugin._select_logdir, plugin.get_submit_command = logdir, command


def _as_literal(path: str) -> str:
    """sbatch reads % in a log's path as a pattern, unless the path has a backslash."""
    return path.replace("\\", "\\\\") if "\\" in path else path.replace("%", "%%")


def _poll_in_proportion(executor: Any) -> None:
    """The plugin adds 10 s to its pause each time, which can double a short job's time."""
    original = executor.sleep

    async def sleep(self: Any) -> None:
        waited = time.monotonic() - vars(self).setdefault("first_poll", time.monotonic())
        least = self.workflow.executor_settings.init_seconds_before_status_checks
        self.next_seconds_between_status_checks = min(
            self.next_seconds_between_status_checks, max(least, _PAUSE_PER_SECOND_WAITED * waited)
        )
        await original(self)

    executor.sleep = sleep
