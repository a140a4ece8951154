"""What a pass over one scheme is given, and what it gives back to be stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import Calibration, CpuWatch, Ending, Method, ProbeCheck
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Harness
from pqcycles.runner.machine import Machine
from pqcycles.runner.session import Session


@dataclass(frozen=True)
class PassContext:
    plan: Plan
    scheme: str
    job_number: int
    toolchain: Toolchain  # in which `program`, the harness, runs
    program: Path
    harness: Harness  # already pinned
    machine: Machine
    calibration: Calibration
    candidates: Sequence[Candidate]  # for this processor; gated, and some perhaps refused
    operations: list[str]
    settings: dict[str, JsonValue]
    emulated: Sequence[Candidate] = ()  # passed the gate under emulation; never to be timed

    @property
    def method(self) -> Method:
        return self.plan.run.method

    @property
    def passed(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.status == "ok"]

    def session(self, earlier_parts: int = 0, *, shares_process: bool) -> Session:
        return Session(
            self.harness,
            self.machine,
            self.calibration,
            self.method,
            self.candidates,
            self.job_number,
            earlier_parts,
            shares_process=shares_process,
        )


@dataclass(frozen=True)
class PassResult:
    files: Mapping[str, bytes] = field(default_factory=dict)
    found: dict[str, JsonValue] = field(default_factory=dict)
    ended_by: Ending = "counts"
    affinity: list[int] = field(default_factory=list)
    control: str | None = None  # the key of the build that was timed twice
    cpus: list[int] = field(default_factory=list)  # that it sampled on, the most used first
    watches: dict[int, CpuWatch] = field(default_factory=dict)
    probe_check: ProbeCheck | None = None
    owed: list[str] = field(default_factory=list)


Pass = Callable[[PassContext], PassResult]
