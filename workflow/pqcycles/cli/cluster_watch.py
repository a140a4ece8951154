"""Keeps an eye on a run's SLURM jobs, for what Snakemake does not notice or remember."""

import shutil
import time
from contextlib import suppress
from typing import Self

from pqcycles.cli.terminal import say, warn
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.slurm.queue import Queue, Queued
from pqcycles.util.errors import Failure

_FIRST_LOOK_SECONDS = 2
_LONGEST_LOOK_SECONDS = 60
_ADVICE = {
    "TIMEOUT": "reached its time limit. Raise it with --time-limit if one scheme alone needs more",
    "OUT_OF_MEMORY": "ran out of memory. Set mem_mb for the rule `measure` in the profile",
    "NODE_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "PREEMPTED": "was preempted",
}


class Abandoned(Exception):
    """Snakemake waits for a job that will not come back."""


class ClusterWatch:
    """Leaving it by Ctrl-C cancels the run's jobs."""

    def __init__(self, folder: RunFolder, *, active: bool) -> None:
        self._queue = Queue(folder)
        self._active = active and bool(shutil.which("squeue"))
        self._states: dict[str, str] = {}
        self._ended_before: set[str] = set()
        self._pause: float = _FIRST_LOOK_SECONDS
        self._next_look = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._active and kind is KeyboardInterrupt:
            with suppress(Failure):
                self._queue.cancel(self._queue.jobs())

    def wait_for_earlier_jobs(self) -> None:
        """Those of a run that was killed store their own results, and have already queued once."""
        if not self._active:
            return
        if jobs := self._queue.jobs():
            say(f"Waiting for {len(jobs)} SLURM job(s) of an earlier run of this folder")
            while self._observe(self._queue.jobs()):
                time.sleep(self._pause)
        self._ended_before = set(self._queue.endings())

    def look(self) -> None:
        if self._active and time.monotonic() >= self._next_look:
            busy = True
            with suppress(Failure):  # a controller that is busy for a moment is no reason to stop
                busy = self._observe(self._queue.jobs())
            # The plugin would wait for ever for a preempted job to come back.
            if not busy and self._states and "PREEMPTED" in self._new_endings().values():
                raise Abandoned
            self._next_look = time.monotonic() + self._pause

    def _observe(self, jobs: list[Queued]) -> bool:
        changed = [job for job in jobs if self._states.get(job.id) != job.state]
        for job in changed:
            self._states[job.id] = job.state
            reason = f" ({job.reason})" * (job.state == "PENDING" and job.reason != "None")
            say(
                f"SLURM job {job.id}{f' for {job.node}' * bool(job.node)}: {job.state.lower()}{reason}"
            )
        for message in self._queue.cancel_stranded(jobs):
            warn(message)
        # Sites ask that their controller is not polled hard.
        self._pause = (
            _FIRST_LOOK_SECONDS if changed else min(_LONGEST_LOOK_SECONDS, self._pause * 1.2)
        )
        return bool(jobs)

    def causes(self) -> list[str]:
        return [
            f"The SLURM job {job} {_ADVICE.get(state, f'ended as {state}')}."
            for job, state in self._new_endings().items()
        ]

    def _new_endings(self) -> dict[str, str]:
        endings = self._queue.endings() if self._active else {}
        return {job: state for job, state in endings.items() if job not in self._ended_before}
