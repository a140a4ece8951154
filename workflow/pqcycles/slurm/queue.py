"""Our own jobs in SLURM's queue, which Snakemake forgets when it is killed."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.slurm.controller import Controller
from pqcycles.util.files import fingerprint

FAILED_STATES = frozenset(
    [
        "BOOT_FAIL",
        "CANCELLED",
        "DEADLINE",
        "FAILED",
        "NODE_FAIL",
        "OUT_OF_MEMORY",
        "PREEMPTED",
        "TIMEOUT",
    ]
)


@dataclass(frozen=True)
class Queued:
    id: str
    state: str
    node: str  # the one that it asked for, if any
    reason: str
    name: str

    @property
    def is_active(self) -> bool:
        return self.state not in {*FAILED_STATES, "COMPLETED", "COMPLETING"}


def job_name_prefix(folder: RunFolder) -> str:
    return f"pqcycles-{fingerprint(str(folder.path.resolve()))[:10]}"


@dataclass(frozen=True)
class Queue:
    """It asks only the controller, as a site's accounting database may be absent, late or down."""

    controller: Controller
    prefix: str  # of our jobs' names

    def users_jobs(self) -> list[Queued]:
        """All the jobs of this user that the controller remembers, including those that ended."""
        options = f"--user={os.getuid()}", "--states=all"
        rows = self.controller.rows("squeue", *options, columns="%i|%T|%n|%r|%j")
        return [Queued(*row) for row in rows if len(row) == 5]  # a job's name can span lines

    def ours(self, jobs: Iterable[Queued]) -> list[Queued]:
        return [job for job in jobs if job.name.startswith(self.prefix)]

    def jobs(self) -> list[Queued]:
        return self.ours(self.users_jobs())

    def active_jobs(self) -> list[Queued]:
        return [job for job in self.jobs() if job.is_active]

    def cancel(self, jobs: list[Queued]) -> None:
        if jobs:
            self.controller.attempt("scancel", *(job.id for job in jobs))
