"""Watches a run's SLURM jobs, for what Snakemake does not notice or remember."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.slurm.queue import Queue, Queued
from pqcycles.util.errors import Failure

_SHORTEST_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 60
_ADVICE = {
    "TIMEOUT": "reached its time limit. Raise it with --time-limit if one scheme alone needs more",
    "OUT_OF_MEMORY": "ran out of memory. Set mem_mb for the rule `measure` in the profile",
    "NODE_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "PREEMPTED": "was preempted",
}


class Preempted(Exception):
    """No job is left but preempted ones, for which Snakemake's plugin would wait for ever."""


class ClusterWatch:
    """Does nothing unless it is `active`."""

    def __init__(
        self,
        folder: RunFolder,
        say: Callable[[str], None],
        warn: Callable[[str], None],
        *,
        active: bool,
    ) -> None:
        self._queue, self._say, self._warn = Queue(folder), say, warn
        self._active = active and bool(shutil.which("squeue"))
        self._states: dict[str, str] = {}
        self._ended_before: set[str] = set()
        self._pause: float = _SHORTEST_PAUSE_SECONDS
        self._next_poll = 0.0

    def wait_for_earlier_jobs(self) -> None:
        """The jobs of a killed run store their own results, and keep their place in the queue."""
        if not self._active:
            return
        if jobs := self._queue.jobs():
            self._say(f"Waiting for {len(jobs)} SLURM job(s) of an earlier run of this folder")
            while self._observe(self._queue.jobs()):
                time.sleep(self._pause)
        self._ended_before = set(self._queue.endings())

    def has_jobs(self) -> bool:
        """True also when SLURM does not answer."""
        with suppress(Failure):
            return self._active and bool(self._queue.jobs())
        return True

    def cancel_jobs(self) -> None:
        if self._active:
            with suppress(Failure):
                self._queue.cancel(self._queue.jobs())

    def poll(self) -> None:
        if self._active and time.monotonic() >= self._next_poll:
            busy = True
            with suppress(Failure):  # a controller that is busy for a moment is no reason to stop
                busy = self._observe(self._queue.jobs())
            if not busy and self._states and "PREEMPTED" in self._new_endings().values():
                raise Preempted
            self._next_poll = time.monotonic() + self._pause

    def _observe(self, jobs: list[Queued]) -> bool:
        changed = [job for job in jobs if self._states.get(job.id) != job.state]
        for job in changed:
            self._states[job.id] = job.state
            node = f" for {job.node}" * bool(job.node)
            reason = f" ({job.reason})" * (job.state == "PENDING" and job.reason != "None")
            self._say(f"SLURM job {job.id}{node}: {job.state.lower()}{reason}")
        for message in self._queue.cancel_stranded(jobs):
            self._warn(message)
        # Sites ask that their controller is not polled hard.
        self._pause = (
            _SHORTEST_PAUSE_SECONDS if changed else min(_LONGEST_PAUSE_SECONDS, self._pause * 1.2)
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
