"""Our own jobs in SLURM's queue, which Snakemake forgets when it is killed."""

import os
from dataclasses import dataclass

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.slurm.preflight import ANSWER_SECONDS, node_faults, slurm_output
from pqcycles.util.files import fingerprint
from pqcycles.util.programs import attempt


@dataclass(frozen=True)
class Queued:
    id: str
    state: str
    node: str  # the one that it asked for, if any
    reason: str


class Queue:
    def __init__(self, folder: RunFolder) -> None:
        self.prefix = f"pqcycles-{fingerprint(str(folder.path.resolve()))[:10]}"

    def jobs(self) -> list[Queued]:
        listing = slurm_output(
            "squeue", "--all", "--noheader", f"--user={os.getuid()}", "--format=%i|%T|%n|%r|%j"
        )
        rows = (line.split("|", 4) for line in listing.splitlines())
        return [
            Queued(*row[:4])
            for row in rows
            if row[-1].startswith(self.prefix) and row[1] != "COMPLETING"
        ]

    def cancel(self, jobs: list[Queued]) -> None:
        if jobs:
            attempt(["scancel", *(job.id for job in jobs)], timeout=ANSWER_SECONDS)

    def cancel_stranded(self, jobs: list[Queued]) -> list[str]:
        """Cancels those that wait for a node that takes no jobs, and says so for each."""
        waiting = [job for job in jobs if job.state == "PENDING" and job.node]
        faults = node_faults() if waiting else {}
        stranded = [job for job in waiting if faults.get(job.node)]
        self.cancel(stranded)
        return [
            f"Cancelled the job {job.id}: its node {job.node} is {faults[job.node]}."
            for job in stranded
        ]

    def endings(self) -> dict[str, str]:
        """Our recent jobs that did not complete, by id, while SLURM remembers them."""
        states = "--states=CANCELLED,TIMEOUT,NODE_FAIL,OUT_OF_MEMORY,PREEMPTED,BOOT_FAIL,DEADLINE"
        result = attempt(
            ["squeue", "--all", "--noheader", f"--user={os.getuid()}", states, "--format=%i|%T|%j"],
            timeout=ANSWER_SECONDS,
        )
        rows = (line.split("|", 2) for line in result.stdout.splitlines())
        return {row[0]: row[1] for row in rows if row[-1].startswith(self.prefix)}
