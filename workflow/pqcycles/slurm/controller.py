"""Runs SLURM's commands against one cluster's controller."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass

from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.programs import attempt, output_tail

_ANSWER_SECONDS = 60
_UNUSABLE = re.compile(r"down|drain|fail|inval|unk|future|\*")  # * marks one that does not answer


def outside_any_allocation() -> dict[str, str]:
    """Our environment, without the variables that would tie a new job to the current allocation."""
    inside = "SLURM_JOB_ID" in os.environ
    return {
        name: value
        for name, value in os.environ.items()
        if not (inside and name.startswith("SLURM")) or name.startswith("SLURM_CONF")
    }


@dataclass(frozen=True)
class Controller:
    cluster: str | None = None  # by default, the one that this host belongs to

    @property
    def environment(self) -> dict[str, str]:
        """Every command of SLURM's reads this variable as its option --clusters."""
        return {"SLURM_CLUSTERS": self.cluster} if self.cluster else {}

    def attempt(self, *command: str) -> subprocess.CompletedProcess[str]:
        return attempt(command, environment=self.environment, timeout=_ANSWER_SECONDS)

    def rows(self, program: str, *options: str, columns: str) -> list[list[str]]:
        """`columns` is a --format with | between its fields. Only the last may contain one."""
        if not shutil.which(program):
            raise BadInput(
                f"`{program}` is not on PATH. Run this on a login node, or use --profile local."
            )
        result = self.attempt(program, "--all", "--noheader", *options, f"--format={columns}")
        if result.returncode:
            raise Failure(
                f"SLURM does not answer ({program}: {output_tail(result, 1)}). Check `sinfo`."
            )
        lines = (line for line in result.stdout.splitlines() if "|" in line)  # not "CLUSTER: name"
        return [line.split("|", columns.count("|")) for line in lines]

    def node_faults(self) -> dict[str, str]:
        """For every node, why it takes no jobs, or an empty string if it does."""
        rows = self.rows("sinfo", "--Node", columns="%N|%T|%E")
        return {node: _fault(state, reason) for node, state, reason in rows}


def _fault(state: str, reason: str) -> str:
    if not _UNUSABLE.search(state):
        return ""
    fault = state.replace("*", ", not answering")
    return fault if reason == "none" else f"{fault} ({reason})"
