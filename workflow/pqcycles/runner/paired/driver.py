"""The paired protocol's driver for one scheme: starts processes where it is quiet, and asks the
analysis whether to go on."""

import math
import time
from dataclasses import dataclass

import numpy as np

from pqcycles.model.runfolder.records import StudyRecord
from pqcycles.model.runfolder.samples import Role
from pqcycles.runner.paired.quiet_search import QuietSearch
from pqcycles.runner.schedule import Process, plan_process
from pqcycles.runner.session import Session, by_turn
from pqcycles.stats.arrays import Ints
from pqcycles.stats.averages import LEAST_BLOCKS
from pqcycles.stats.progress import (
    LEAST_PROCESSES,
    Build,
    Goal,
    Progress,
    evenly_spread,
    judge_progress,
)
from pqcycles.stats.quiet import DRIFT_TOLERANCE
from pqcycles.stats.replicates import LEAST_QUIET_SAMPLES

_LOAD_WINDOW_SECONDS = 0.5
_SECONDS_BETWEEN_REVIEWS = 2.0  # at most; twice that once the quiet value is known
_LEAST_PATIENCE_SECONDS, _MOST_PATIENCE_SECONDS = 0.02, 2.0  # of one process
_RETAKES_PER_SAMPLE = 2
# These bound the memory that one scheme takes in one job.
_LEAST_SAMPLE_LIMIT, _MOST_SAMPLE_LIMIT, _SAMPLES_PER_BUDGET_SECOND = 200_000, 3_000_000, 50_000


@dataclass
class _Operation:
    name: str
    goal: int
    by_layout: Ints  # the quiet processes of its least known arm
    varies: bool
    only: Build | None  # the one build that its processes time, if they do not time them all
    replicates: int = 0  # those of `by_layout` that count
    processes: int = 0  # with each layout of one counted apart
    starts: int = 0
    seconds: float = 0  # without the time spent waiting
    timed: bool = False  # every arm has samples, quiet or not
    precise: bool = False

    @property
    def priority(self) -> float:
        """Lowest first. Time is shared evenly, but for operations that lack replicates."""
        return self.seconds * (1 + min(self.replicates, LEAST_PROCESSES))

    def fits(self, seconds: float) -> bool:
        return self.seconds <= seconds * self.starts or not self.starts


class PairedDriver:
    def __init__(
        self,
        session: Session,
        search: QuietSearch,
        operations: list[str],
        study: StudyRecord,
        varying: list[str] | None,
    ) -> None:
        self.session = session
        self._search = search
        method = session.method
        self._goal = goal = Goal(
            method, study.precision, study.jobs, varying, share_processes=not session.takes_turns
        )
        # Builds that take turns have no inputs to share, and OpenSSL's handshakes cost a few
        # percent more in a process that also runs other libraries.
        builds = [own.name for own in session.loaded_builds()] if session.takes_turns else [None]
        self._operations = [
            _Operation(
                name,
                goal.least_processes,
                np.zeros(method.layouts, int),
                bool(goal.declared(name)),
                only,
            )
            for name in operations
            for only in builds
        ]
        # Each job starts at a block of its own, and so does a job that is resumed.
        blocks = method.layouts // method.block
        first = (
            session.job_number - 1
        ) * blocks // study.jobs + session.earlier_parts * LEAST_BLOCKS
        self._layouts = np.roll(np.arange(method.layouts), -first * method.block)
        self._most_samples = np.clip(
            _SAMPLES_PER_BUDGET_SECOND * study.budget, _LEAST_SAMPLE_LIMIT, _MOST_SAMPLE_LIMIT
        )
        self._judged_by: float | None = None

    @property
    def precise(self) -> bool:
        return not self._unfinished()

    @property
    def priority(self) -> float:
        return min(operation.priority for operation in self._unfinished())

    def can_use(self, seconds: float) -> bool:
        has_room = self.session.recording.size < self._most_samples
        return has_room and any(operation.fits(seconds) for operation in self._unfinished())

    def run(self, seconds: float, at_most: float) -> None:
        """Starts processes for `seconds`, but none that would end after `at_most`. Each operation
        is timed once, however long that takes."""
        started = time.monotonic()
        until, deadline = started + seconds, started + at_most
        self._search.prepare(self.session, seconds / 4)
        while self._sample(until, deadline):
            self._review()
        if untimed := [operation for operation in self._unfinished() if not operation.timed]:
            with self.session.load_window():
                for operation in untimed:
                    self._run_regardless(operation)
            self._review()

    def _unfinished(self) -> list[_Operation]:
        offering = self.session.loaded_builds()
        # What seemed precise was not quiet, if a lower quiet value has turned up since.
        outdated = self._judged_by != self._search.quiet_value
        return [
            operation
            for operation in self._operations
            if (outdated or not operation.precise)
            and any(b.offers(operation.name) and operation.only in (None, b.name) for b in offering)
        ]

    def _review(self) -> None:
        session = self.session
        if not session.recording.processes:
            return
        samples = session.readings()
        self._search.learn(samples)
        self._search.prepare(session, 0)
        unfinished = self._unfinished()
        entries = (build.candidate.entry for build in session.loaded_builds())
        progress = judge_progress(
            samples,
            self._search.quiet_value,
            [(entry.variant, entry.compiler) for entry in entries],
            list(dict.fromkeys(operation.name for operation in unfinished)),
            self._goal,
        )
        self._judged_by = self._search.quiet_value
        block, share = session.method.block, session.method.layouts / self._goal.jobs
        for operation in unfinished:
            own = progress[operation.name]
            if operation.only:
                untimed = Progress(np.zeros_like(own.by_layout), False, own.varies)
                own = own.of_each.get(operation.only, untimed)
            operation.by_layout, operation.precise, operation.varies, _ = own
            # A block is finished first. Doubling keeps the reviews few, up to this job's share.
            have = operation.replicates = evenly_spread(operation.by_layout)
            more = min(2 * have, share) if have < share else have * 3 // 2
            wanted = max(self._goal.least_processes, have if have % block else more)
            operation.goal = block * math.ceil(wanted / block)

    def _sample(self, until: float, deadline: float) -> bool:
        """Runs processes towards each operation's goal. False if there was time for none."""
        longest = _SECONDS_BETWEEN_REVIEWS * (2 if self._search.quiet_value else 1)
        until = min(until, time.monotonic() + longest)
        tried = False
        while time.monotonic() < until and self._next(deadline):
            window_ends = min(until, time.monotonic() + _LOAD_WINDOW_SECONDS)
            with self.session.load_window():
                if not self._search.quiet_value:
                    self._search.scout(self.session)
                while time.monotonic() < window_ends and (operation := self._next(deadline)):
                    self._run_if_quiet(operation)
            tried = True
        return tried

    def _next(self, deadline: float) -> _Operation | None:
        if self.session.recording.size >= self._most_samples:
            return None
        left = deadline - time.monotonic()
        due = (o for o in self._unfinished() if o.replicates < o.goal and o.fits(left))
        return min(due, key=lambda operation: operation.priority, default=None)

    def _plan(self, operation: _Operation) -> Process | None:
        return plan_process(
            self.session,
            operation.name,
            retakes=True,
            varies=operation.varies,
            only=operation.only,
        )

    def _run_if_quiet(self, operation: _Operation) -> None:
        process = self._plan(operation)
        # Without a quiet value, any sample may yet prove to be quiet.
        if process and not self._run(
            operation, process, may_give_up=bool(self._search.quiet_value)
        ):
            self._run_regardless(operation)  # on the same inputs, which shows who is to blame

    def _run_regardless(self, operation: _Operation) -> None:
        while process := self._plan(operation):
            if self._run(operation, process, may_give_up=False):
                return

    def _run(self, operation: _Operation, process: Process, *, may_give_up: bool) -> bool:
        """False if a build failed in it."""
        layouts = self._next_layouts(operation, process.most_layouts)
        seconds = process.seconds_with(len(layouts))
        # The more it costs to start a process, the longer it is worth waiting in one.
        patience = np.clip(seconds, _LEAST_PATIENCE_SECONDS, _MOST_PATIENCE_SECONDS)
        samples = len(layouts) * sum(arm.samples for arm in process.arms)
        settings = self._search.settings(self.session, may_give_up=may_give_up) | {
            "patience_ms": round(1000 * patience),
            "retakes": _RETAKES_PER_SAMPLE * samples,
            "drift_ppm": round(1e6 * DRIFT_TOLERANCE),
        }
        answer = self.session.run(process.arms, process.settings | settings, seconds, layouts)
        if answer.fault:
            return False
        self._search.note(answer)
        if len(answer.samples):
            operation.seconds += answer.seconds - answer.number("waited_ns") / 1e9
            operation.starts += 1
        enough = min(LEAST_QUIET_SAMPLES, *(arm.samples for arm in process.arms))
        for layout, own in zip(
            layouts, by_turn(answer, len(process.arms), len(layouts)), strict=True
        ):
            counts = np.bincount(
                own["arm"][own["role"] <= Role.CHECKED], minlength=len(process.arms)
            )
            operation.processes += bool(len(own))
            operation.timed |= bool(counts.all())
            operation.by_layout[layout] += counts.min() >= enough  # the next review corrects this
        operation.replicates = evenly_spread(operation.by_layout)
        return True

    def _next_layouts(self, operation: _Operation, most: int) -> list[int]:
        """The first that lack a quiet process; or if none has one, each in turn."""
        layouts = self._layouts
        if not operation.by_layout.any():
            layouts = np.roll(layouts, -operation.processes)
            most = min(most, self.session.method.block)  # the other operations may have nothing yet
        count = min(most, max(1, operation.goal - operation.replicates))
        ahead = operation.by_layout[layouts] + np.arange(count)[:, None]  # after each further turn
        return list(
            map(int, layouts[np.argsort(ahead, axis=None, kind="stable")[:count] % len(layouts)])
        )
