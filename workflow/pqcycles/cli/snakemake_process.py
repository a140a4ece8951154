"""Starts Snakemake for a plan, and shows its steps' progress in place of its chatter."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from pqcycles.cli.terminal import say, warn
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.yamlfile import read_mapping
from pqcycles.pipeline.wiring import PLAN_VARIABLE, SUBMITS_VARIABLE
from pqcycles.runner.machine import granted_cpus
from pqcycles.slurm.preflight import has_accounting, outside_any_allocation
from pqcycles.slurm.profile import SHIPPED, Profile
from pqcycles.slurm.queue import Queue
from pqcycles.util.errors import Failure
from pqcycles.util.lifetime import end_with_parent
from pqcycles.util.places import ROOT, cache_folder
from pqcycles.util.progress import Event, Listener

_POLL_SECONDS = 0.25
_STOP_SECONDS = 10
_ONLY_LOOKING = (
    "-n --dry-run --dryrun --dag --rulegraph --filegraph --d3dag --report --summary -S "
    "--detailed-summary -D --list -l --list-rules --lint --unlock --help -h --version -v"
)


def only_looks(arguments: list[str]) -> bool:
    """Whether these arguments of Snakemake's ask it to show something, not to run."""
    short = {
        f"-{letter}"
        for a in arguments
        if a[:1] == "-" and set(a[1:]) <= set("npkqF")
        for letter in a[1:]
    }
    return bool(
        ({argument.partition("=")[0] for argument in arguments} | short)
        & set(_ONLY_LOOKING.split())
    )


class Snakemake:
    def __init__(
        self, plan: Plan, folder: RunFolder, profile: Profile, arguments: list[str]
    ) -> None:
        self._folder = folder
        inherited = outside_any_allocation() if profile.submits else dict(os.environ)
        self._environment = inherited | {
            PLAN_VARIABLE: plan.key,
            "PQCYCLES_CACHE": str(cache_folder()),
        }
        if profile.submits:
            self._environment[SUBMITS_VARIABLE] = "1"
        self._command = [
            *(sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")),
            *("--directory", str(folder.path.absolute()), "--profile", str(profile.file)),
            *("--workflow-profile", str(ROOT / "profiles" / "default")),
            *(self._cluster_options(profile) if profile.submits else []),
            *(f"--{'local-' * profile.submits}cores", str(len(granted_cpus()))),
            *arguments,
        ]

    def _cluster_options(self, profile: Profile) -> list[str]:
        """A site's profile gets what ours has and it lacks."""
        ours = read_mapping(SHIPPED / "slurm" / "config.yaml")
        wanted = {key: value for key, value in ours.items() if key not in profile.keys}
        if profile.file.is_relative_to(SHIPPED) or "slurm-status-command" in wanted:
            with suppress(Failure):
                wanted["slurm-status-command"] = "sacct" if has_accounting() else "squeue"
        wanted["slurm-jobname-prefix"] = Queue(self._folder).prefix
        return [
            f"--{key}" if value == "true" else f"--{key}={value}" for key, value in wanted.items()
        ]

    def show(self) -> int:
        return subprocess.run(self._command, env=self._environment, check=False).returncode

    def run(self, now_and_then: Callable[[], None]) -> list[Event] | None:
        """None if it succeeded; else the errors that its steps reported."""
        events = self._folder.logs / "events"
        shutil.rmtree(events, ignore_errors=True)
        events.mkdir(parents=True, exist_ok=True)
        listener, errors = Listener(events), []
        with (self._folder.logs / "snakemake.log").open("a") as log:
            process = self._start(log)
            try:
                while True:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL_SECONDS)
                    errors += _show(listener.news())
                    if process.returncode is not None:
                        return errors if process.returncode else None
                    now_and_then()
            finally:
                _stop(process)

    def _start(self, log: IO[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: end_with_parent(signal.SIGKILL),
        )


def _show(events: list[Event]) -> list[Event]:
    for event in events:
        if event.kind == "progress":
            say(event.text)
        elif event.kind == "warning":
            warn(event.text)
    return [event for event in events if event.kind == "error"]


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Ends it and its steps, which a signal sent to us alone has not reached."""
    import psutil

    if process.poll() is not None:
        return
    family = [psutil.Process(process.pid)]
    family += family[0].children(recursive=True)
    for member in family:
        with suppress(psutil.Error):
            member.send_signal(signal.SIGINT)
    for member in psutil.wait_procs(family, timeout=_STOP_SECONDS)[1]:
        with suppress(psutil.Error):
            member.kill()
