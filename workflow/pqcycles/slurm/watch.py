"""Watches a run's SLURM jobs, so that no wait is silent or endless."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pqcycles.slurm.queue import FAILED_STATES, Queue, Queued
from pqcycles.slurm.reasons import fix_if_permanent
from pqcycles.util.errors import Failure

Say = Callable[[str], None]

_SHORTEST_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 60
_REMINDER_SECONDS = 600
_LONGEST_OUTAGE_SECONDS = 1800
_ADVICE = {
    "TIMEOUT": "reached its time limit. Raise it with --time-limit if one scheme alone needs more",
    "OUT_OF_MEMORY": "ran out of memory. Set mem_mb for the rule `measure` in the profile",
    "NODE_FAIL": "lost its node",
    "CANCELLED": "was cancelled",
    "PREEMPTED": "was preempted",
}


@dataclass
class _Status:
    text: str
    since: float
    shown_at: float


class ClusterWatch:
    """Does nothing unless it is `active`."""

    def __init__(self, queue: Queue, say: Say, warn: Say, *, active: bool) -> None:
        self._queue, self._say, self._warn = queue, say, warn
        self._active = active and bool(shutil.which("squeue"))
        self._statuses: dict[str, _Status] = {}
        self._causes: dict[str, str] = {}  # by job, kept because the controller forgets
        self._earlier: set[str] = set()
        self._pause: float = _SHORTEST_PAUSE_SECONDS
        self._next_poll = 0.0
        self._outage_began: float | None = None

    def wait_for_earlier_jobs(self) -> None:
        """The jobs of a killed run store their own results, and keep their place in the queue."""
        if not self._active:
            return
        jobs = self._queue.jobs()
        self._earlier = {job.id for job in jobs}
        if count := sum(job.is_active for job in jobs):
            self._say(f"Waiting for {count} SLURM job(s) of an earlier run of this folder")
            while self._look():
                time.sleep(self._pause)

    def has_jobs(self) -> bool:
        """True also when SLURM does not answer."""
        with suppress(Failure):
            return self._active and bool(self._queue.active_jobs())
        return True

    def cancel_jobs(self) -> None:
        if self._active:
            with suppress(Failure):
                self._queue.cancel(self._queue.active_jobs())

    def poll(self) -> None:
        """Raises Failure once SLURM has not answered for a long time."""
        if self._active and time.monotonic() >= self._next_poll:
            self._look()
            self._next_poll = time.monotonic() + self._pause

    def causes(self) -> list[str]:
        """Why SLURM ended any jobs of this run."""
        if self._active:
            with suppress(Failure):
                self._note_endings(self._queue.jobs())
        return [cause for job, cause in self._causes.items() if job not in self._earlier]

    def _look(self) -> bool:
        """Whether any job may still be active."""
        # Sites ask that their controller is not polled hard.
        self._pause = min(_LONGEST_PAUSE_SECONDS, self._pause * 1.2)
        try:
            every = self._queue.users_jobs()
            jobs = self._queue.ours(every)
            active = [job for job in jobs if job.is_active]
            for job in active:
                self._show(job)
            self._cancel_stranded(active, any(job.state == "RUNNING" for job in every))
        except Failure as failure:
            self._note_outage(failure)
            return True
        self._outage_began = None
        self._note_endings(jobs)
        return bool(active)

    def _note_outage(self, failure: Failure) -> None:
        if self._outage_began is None:
            self._outage_began = time.monotonic()
            self._warn(f"{failure} Trying again for up to {_LONGEST_OUTAGE_SECONDS // 60} min.")
        elif time.monotonic() - self._outage_began > _LONGEST_OUTAGE_SECONDS:
            raise Failure(f"{failure} Any jobs go on, and the same command will wait for them.")

    def _show(self, job: Queued) -> None:
        text, now = job.state.lower(), time.monotonic()
        if job.state == "PENDING" and job.reason != "None":
            text += f" ({job.reason})"
        subject = f"SLURM job {job.id} for {job.node}" if job.node else f"SLURM job {job.id}"
        status = self._statuses.get(job.id)
        if not status or status.text != text:
            self._statuses[job.id] = _Status(text, now, now)
            self._pause = _SHORTEST_PAUSE_SECONDS
            self._say(f"{subject}: {text}")
        elif now - status.shown_at >= _REMINDER_SECONDS:
            status.shown_at = now
            self._say(f"{subject}: still {text} after {(now - status.since) / 60:.0f} min")

    def _cancel_stranded(self, jobs: list[Queued], user_runs_jobs: bool) -> None:
        pending = [job for job in jobs if job.state == "PENDING"]
        faults = self._queue.controller.node_faults() if any(job.node for job in pending) else {}
        for job in pending:
            seconds = time.monotonic() - self._statuses[job.id].since
            if fault := faults.get(job.node):
                why = f"its node {job.node} is {fault}"
            elif fix := fix_if_permanent(job.reason, seconds, user_runs_jobs=user_runs_jobs):
                why = f"it can never start ({job.reason}). {fix}"
            else:
                continue
            self._queue.cancel([job])
            self._warn(f"Cancelling the SLURM job {job.id}, which cannot start.")
            self._causes[job.id] = f"The SLURM job {job.id} was cancelled because {why}."

    def _note_endings(self, jobs: list[Queued]) -> None:
        for job in jobs:
            if job.state in FAILED_STATES - {"FAILED"}:  # a step that fails says why itself
                ending = _ADVICE.get(job.state, f"ended as {job.state}")
                self._causes.setdefault(job.id, f"The SLURM job {job.id} {ending}.")
