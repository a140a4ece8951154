"""Snakemake's command line, and Snakemake as a child process."""

import re
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.yamlfile import read_mapping
from pqcycles.runner.machine import granted_cpus
from pqcycles.slurm.profile import SHIPPED, Profile
from pqcycles.slurm.queue import job_name_prefix
from pqcycles.util.lifetime import end_with_parent
from pqcycles.util.places import ROOT
from pqcycles.util.programs import stop_family

POLL_SECONDS = 0.25
_STOP_SECONDS = 10
_GRAPHS = "--dag --rulegraph --filegraph --d3dag"
_INSPECTING = (
    f"{_GRAPHS} --dry-run --dryrun --report --reporter --summary -S --detailed-summary -D "
    "--list -l --list-rules --list-target-rules --lint --unlock --help -h --version -v"
)


def has_option(arguments: list[str], options: str) -> bool:
    """Whether Snakemake's arguments include any of the options, which spaces separate."""
    return any(argument.partition("=")[0] in options.split() for argument in arguments)


def prints_graph(arguments: list[str]) -> bool:
    return has_option(arguments, _GRAPHS)


def only_inspects(arguments: list[str]) -> bool:
    """Whether the arguments ask Snakemake to show something, and to run nothing."""
    return any(re.match(r"-[pkqfF]*n", argument) for argument in arguments) or (
        has_option(arguments, _INSPECTING) and not has_option(arguments, "--report-after-run")
    )


def cluster_options(profile: Profile, folder: RunFolder) -> dict[str, str]:
    """The options that a run on SLURM needs and its profile lacks."""
    defaults = read_mapping(SHIPPED / "slurm" / "config.yaml")
    lacking = {key: value for key, value in defaults.items() if key not in profile.keys}
    return lacking | {"executor": "slurm", "slurm-jobname-prefix": job_name_prefix(folder)}


def snakemake_command(folder: RunFolder, profile: Profile, arguments: list[str]) -> list[str]:
    options = cluster_options(profile, folder) if profile.submits else {}
    return [
        *(sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")),
        *("--directory", str(folder.path.absolute()), "--profile", str(profile.file)),
        *("--workflow-profile", str(ROOT / "profiles" / "default")),
        *(f"--{key}" if value == "true" else f"--{key}={value}" for key, value in options.items()),
        *("--local-cores" if profile.submits else "--cores", str(len(granted_cpus()))),
        *arguments,
    ]


def run_logged(
    command: list[str], environment: Mapping[str, str], log: Path, poll: Callable[[], None]
) -> bool:
    """Whether the command succeeded. `poll` is called while it runs, and may raise to stop it."""
    log.parent.mkdir(exist_ok=True)
    with log.open("a") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: end_with_parent(signal.SIGKILL),
        )
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(POLL_SECONDS) == 0
            poll()
    finally:
        stop_family(process, _STOP_SECONDS)


def first_error(log: Path) -> str:
    """Snakemake's own message, from the last invocation in its log."""
    with suppress(OSError):
        this_run = log.read_text(errors="replace").rpartition("Using profile")[2]
        if found := re.search(r"^.*(Error|Exception|error:).*(\n.+){0,2}", this_run, re.MULTILINE):
            return f"Snakemake failed: {' '.join(found[0].split())[:500]}"
    return "Snakemake failed."
