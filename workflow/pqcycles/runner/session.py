"""One scheme in one job: runs harness processes, and keeps whatever they sample."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pqcycles.model.runfolder.records import Calibration, Method
from pqcycles.model.variant import CONTROL
from pqcycles.runner.blame import Judge
from pqcycles.runner.gate.candidate import Candidate, Cost
from pqcycles.runner.harness import Answer, Harness, Line
from pqcycles.runner.machine import Machine, busy_shares
from pqcycles.runner.placement import LEAST_WATCH_SECONDS, neighbour_load
from pqcycles.runner.recording import ArmLabel, Recording
from pqcycles.stats.readings import interpret
from pqcycles.util.files import fingerprint


@dataclass(frozen=True, eq=False)
class LoadedBuild:
    """A build as the harness loads it. The control is a second one of the same candidate."""

    candidate: Candidate
    is_control: bool = False

    @property
    def name(self) -> tuple[str, str]:
        entry = self.candidate.entry
        return CONTROL if self.is_control else entry.variant, entry.compiler

    def offers(self, operation: str) -> bool:
        return operation in self.candidate.gate_result.costs

    def cost(self, operation: str) -> Cost:
        return self.candidate.gate_result.costs[operation]


@dataclass(frozen=True)
class Arm:
    build: LoadedBuild
    operation: str
    batch: int
    samples: int
    warm_ups: int
    probe_period_us: int = 0
    correct_interrupts: bool = False
    census: int = 0  # rough calls for each of its samples

    @property
    def words(self) -> Line:
        """As harness/request.c reads them."""
        counts = self.batch, self.samples, self.warm_ups, self.probe_period_us
        return self.operation, *counts, int(self.correct_interrupts), self.census

    @property
    def label(self) -> ArmLabel:
        entry, is_control = self.build.candidate.entry, self.build.is_control
        return ArmLabel(
            variant=CONTROL if is_control else entry.variant,
            compiler=entry.compiler,
            copy_of=entry.variant if is_control else "",
            operation=self.operation,
            batch=self.batch,
        )


class Session:
    def __init__(
        self,
        harness: Harness,
        machine: Machine,
        calibration: Calibration,
        method: Method,
        candidates: Sequence[Candidate],
        job_number: int,
        earlier_parts: int = 0,
        *,
        shares_process: bool = True,  # otherwise each build has a process of its own
    ) -> None:
        self._shares_process = shares_process
        self.calibration = calibration
        self.method = method
        self.recording = Recording(candidates[0].entry.scheme if candidates else "")
        self._affinity: set[int] = set()
        self._harness = harness
        self._machine = machine
        self._candidates = candidates
        # A job that is resumed must not time the same inputs again.
        self._stream = [job_number, earlier_parts] if earlier_parts else job_number
        self.job_number, self.earlier_parts = job_number, earlier_parts
        self.kept_keys = 0  # of those that are too slow to make anew in each process
        self._window: list[tuple[int, Answer]] = []
        self._last_long_window: tuple[float, dict[int, tuple[int, int]]] = (0, {})
        self._judge = Judge()
        self._layout_files: dict[Path, str] = {}

    def loaded_builds(self) -> list[LoadedBuild]:
        """The builds that have not failed, and a control of the last."""
        passed = [
            LoadedBuild(candidate) for candidate in self._candidates if candidate.status == "ok"
        ]
        return [*passed, LoadedBuild(passed[-1].candidate, is_control=True)] if passed else []

    @property
    def takes_turns(self) -> bool:
        return any(own.findings and own.findings.takes_turns for own in self._candidates)

    def _file(self, candidate: Candidate, layout: int | None) -> str:
        if layout is None or self.method.layouts == 1:
            return candidate.file
        binary, sha256 = list(candidate.built.layouts.items())[layout]
        if binary not in self._layout_files:
            self._layout_files[binary] = self._harness.add_binary(binary, sha256, candidate.folder)
        return self._layout_files[binary]

    def remove_layouts(self) -> None:
        """From the harness's folder, which may be in memory, until this scheme's next turn."""
        for name in set(self._layout_files.values()) - {own.file for own in self._candidates}:
            (self._harness.work / name).unlink(missing_ok=True)
        self._layout_files.clear()

    def readings(self) -> pd.DataFrame:
        return interpret(self.recording.frame(), self.calibration)

    def take_affinity(self) -> list[int]:
        """The CPUs that processes found themselves allowed since the last call."""
        allowed, self._affinity = sorted(self._affinity), set()
        return allowed

    @contextmanager
    def load_window(self) -> Iterator[None]:
        """Notes, for the processes run within it, how much else each core had to do."""
        self._window = []
        began, before = time.monotonic(), self._machine.cpu_times()
        yield
        if time.monotonic() - began >= LEAST_WATCH_SECONDS or not self._last_long_window[0]:
            self._last_long_window = began, before
        began, before = self._last_long_window
        time.sleep(max(0, began + LEAST_WATCH_SECONDS - time.monotonic()))
        busy = busy_shares(before, self._machine.cpu_times())
        loads = {}
        for cpu in {cpu for cpu, _ in self._window}:
            answers = [answer for place, answer in self._window if place == cpu]
            had = sum(a.cpu_seconds for a in answers) / sum(a.seconds for a in answers)
            loads[cpu] = max(0, 1 - had), neighbour_load(self._machine, cpu, busy)
        self.recording.close_load_window(loads)

    def run(
        self,
        arms: Sequence[Arm],
        settings: Mapping[str, object],
        expected_seconds: float,
        layouts: Sequence[int | None] = (None,),
    ) -> Answer:
        """One fresh process, whose samples are kept. Each layout is recorded as a process of its own."""
        answer = self.ask(arms, settings, expected_seconds, layouts)
        if answer.fault:
            return answer
        self._window.append((self._harness.cpu, answer))
        for layout, samples in zip(layouts, by_turn(answer, len(arms), len(layouts)), strict=True):
            if len(samples) or settings["task"] != "paired":
                self._affinity.update(map(int, answer.all("allowed")))
                self.recording.add(
                    [arm.label for arm in arms],
                    samples,
                    self._harness.cpu,
                    answer.number("overhead"),
                    answer.number("counter_overhead"),
                    layout if self.method.layouts > 1 else None,
                )
        return answer

    def ask(
        self,
        arms: Sequence[Arm],
        settings: Mapping[str, object],
        expected_seconds: float,
        layouts: Sequence[int | None] = (None,),
    ) -> Answer:
        """One fresh process, which times the arms in each layout in turn, on other inputs each time.
        None is the build as linked. A build that fails is refused from here on."""
        loaded = list(dict.fromkeys(arm.build for arm in arms))
        for owner in [self.pool_owner(build) for build in loaded]:
            if all(build.candidate is not owner for build in loaded):
                loaded.append(LoadedBuild(owner))
        answer = self._harness.ask(
            self._request(loaded, arms, settings, layouts), 10 + 20 * expected_seconds
        )
        if answer.fault:
            suspect = loaded[answer.fault.build % len(loaded)]
            owner, others = self.pool_owner(suspect), [build.candidate for build in loaded]
            self._judge.blame(suspect.candidate, owner, others, answer, self.recording.processes)
            return answer
        self.kept_keys = max(self.kept_keys, int(answer.number("kept_keys")))
        if answer.printed and not any(c.candidate.gate_result.printed for c in loaded):
            for build in loaded:
                build.candidate.reason = (
                    "it, or a build timed with it, prints, and its times include that"
                )
                build.candidate.log = answer.printed
        return answer

    def pool_owner(self, build: LoadedBuild) -> Candidate:
        """The build that makes its keys: the fastest of those that make the same ones."""
        own = build.candidate
        if not self._shares_process or "keygen" not in own.gate_result.costs:
            return own
        group = own.recipe.output_group
        alike = (c for c in self._candidates if c.status == "ok" and c.recipe.output_group == group)
        return min(alike, key=lambda candidate: candidate.gate_result.costs["keygen"].mean_ns)

    def _request(
        self,
        loaded: list[LoadedBuild],
        arms: Sequence[Arm],
        settings: Mapping[str, object],
        layouts: Sequence[int | None],
    ) -> list[Line]:
        # Builds in processes of their own must all get the same input.
        process = self.recording.processes if self._shares_process else 0
        seed = fingerprint(self.method.seed, self.recording.scheme, self._stream, process)
        common = {
            "clock": self.calibration.clock,
            "seed": int(seed, 16),
            "message_bytes": self.method.message_bytes,
        }
        request: list[Line] = list({**common, **settings, "turns": len(layouts)}.items())
        candidates = [id(build.candidate) for build in loaded]
        owners = [candidates.index(id(self.pool_owner(build))) for build in loaded]
        for turn, layout in enumerate(layouts):
            first = turn * len(loaded)
            for candidate, owner in zip((own.candidate for own in loaded), owners, strict=True):
                repeatable = int(candidate.gate_result.repeatable)
                keys = f"key-{candidate.entry.key}"
                request.append(
                    ("build", self._file(candidate, layout), first + owner, repeatable, keys)
                )
            request += [("arm", first + loaded.index(arm.build), *arm.words) for arm in arms]
        return request


def by_turn(answer: Answer, arms: int, turns: int) -> list[NDArray[np.void]]:
    """The samples of each layout of a process, with the arms numbered as in the first."""
    if turns == 1:
        return [answer.samples]
    samples = answer.samples.copy()
    turn, samples["arm"] = np.divmod(samples["arm"], arms)
    return [samples[turn == own] for own in range(turns)]
