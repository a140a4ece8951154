"""The few places where Snakemake's SLURM executor is changed, as no setting reaches them."""

import shlex
import sys
import time
from pathlib import Path
from typing import Any

LOGS = Path("logs", "slurm")
_PAUSE_A_SECOND_WAITED = 0.05


def mend_executors() -> None:
    """Snakemake has loaded its plugins by the time that it reads the Snakefile."""
    if plugin := sys.modules.get("snakemake_executor_plugin_slurm"):
        _quote_paths(
            plugin.Executor, sys.modules["snakemake_executor_plugin_slurm_jobstep"].Executor
        )
        _start_in_the_run_folder(plugin)
        _poll_in_proportion(plugin.Executor)


def _quote_paths(*executors: Any) -> None:
    """A job's command has Python's path unquoted, and other paths as `repr` quotes them."""
    words: Any = sys.modules["snakemake_interface_executor_plugins.utils"]
    theirs = words.format_cli_value

    def for_a_shell(value: object, quote: bool = False, base64_encode: bool = False) -> Any:
        if isinstance(value, str) and quote and not base64_encode and not words.is_quoted(value):
            return shlex.quote(value)
        return theirs(value, quote=quote, base64_encode=base64_encode)

    words.format_cli_value = for_a_shell
    for executor in executors:
        executor.get_python_executable = lambda _: shlex.quote(sys.executable)


def _start_in_the_run_folder(plugin: Any) -> None:
    """A job starts there and keeps its log there, whatever characters the folder's path has."""
    theirs = plugin.get_submit_command

    def command(job: object, params: dict[str, Any], **options: Any) -> Any:
        log = Path(_as_literal(str(Path.cwd())), params["slurm_logfile"])
        return theirs(job, params | {"workdir": Path.cwd(), "slurm_logfile": log}, **options)

    plugin.get_submit_command = command
    plugin._select_logdir = lambda _: LOGS


def _as_literal(path: str) -> str:
    """sbatch reads % in a log's path as a pattern, unless the path has a backslash."""
    return path.replace("\\", "\\\\") if "\\" in path else path.replace("%", "%%")


def _poll_in_proportion(executor: Any) -> None:
    """The plugin adds 10 s to its pause each time, which can double a short job's time."""
    theirs = executor.sleep

    async def sleep(self: Any) -> None:
        waited = time.monotonic() - vars(self).setdefault("first_poll", time.monotonic())
        least = self.workflow.executor_settings.init_seconds_before_status_checks
        self.next_seconds_between_status_checks = min(
            self.next_seconds_between_status_checks, max(least, _PAUSE_A_SECOND_WAITED * waited)
        )
        await theirs(self)

    executor.sleep = sleep
