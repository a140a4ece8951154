"""Talks to the C harness: one container for each CPU of the job, and a fresh process for each request."""

import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.runfolder.records import Status
from pqcycles.util.errors import Failure
from pqcycles.util.files import sha256_file, text_if_any
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import environment_with

PROBES = [
    f"{kind}_{when}" for when in ("before", "inside", "after") for kind in ("latency", "throughput")
]
# struct sample of harness/sample.h
SAMPLE = np.dtype(
    [(name, "<u8") for name in ("ticks", "counted", "start_ns")]
    + [(name, "<u4") for name in ("arm", "input", *PROBES)]
    + [("role", "u1"), ("multiply_sixteenths", "u1")]
    + [("lost_permille", "<u2"), ("interrupt_ppm", "<u4")]
)
NO_ARM = 2**32 - 1
_SENT_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

Line = Sequence[object]


@dataclass(frozen=True)
class Fault:
    """What a build did to the process that ran it."""

    build: int
    status: Status
    reason: str


@dataclass(frozen=True)
class Answer:
    lines: list[tuple[str, str]]
    fault: Fault | None
    printed: str
    seconds: float
    cpu_seconds: float
    samples: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, SAMPLE))

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.lines if name == key]

    def number(self, key: str) -> float:
        return float(next(iter(self.all(key)), 0))

    def checked(self) -> Self:
        if self.fault:
            raise BuildFailed(self.fault.status, self.fault.reason, self.printed)
        return self


class HarnessError(Failure):
    """The harness or the machine failed, and no build is to blame."""


class BuildFailed(Failure):
    """A build crashed, took too long or gave a wrong answer."""

    def __init__(self, status: Status, reason: str, printed: str) -> None:
        super().__init__(reason)
        self.status, self.reason, self.printed = status, reason, printed


class Harness:
    def __init__(self, work: Path, serve: Callable[[int], subprocess.Popen[str]], cpu: int) -> None:
        """`serve` starts a server on a CPU. They share `work`, as only one is busy at a time."""
        self.work = work
        self._serve = cache(serve)
        self.move_to(cpu)

    def move_to(self, cpu: int) -> None:
        """Where the processes that follow will run."""
        self.cpu = cpu
        self._server = self._serve(cpu)

    def add_binary(self, binary: Path, sha256: str, folder: str = "") -> str:
        """Copies a build to where the harness sees it, and gives its name there."""
        copy = self.work / folder / f"{sha256[:32]}.so"
        with suppress(FileNotFoundError):
            shutil.copyfile(binary, copy)
        if not copy.exists() or sha256_file(copy) != sha256:
            raise Failure(
                f"{binary} is missing or damaged. Give the same command again to rebuild it. "
                "On a cluster, PQCYCLES_CACHE must be a folder that the nodes share."
            )
        return str(copy.relative_to(self.work))

    def ask(self, request: Sequence[Line], seconds: float) -> Answer:
        for stale in ("request", "report", "running", "samples", "answers"):
            (self.work / stale).unlink(missing_ok=True)
        (self.work / "request").write_text(
            "".join(" ".join(map(str, line)) + "\n" for line in request)
        )
        assert self._server.stdin and self._server.stdout
        with suppress(BrokenPipeError):
            self._server.stdin.write(f"{max(1, round(seconds * 1000))}\n")
            self._server.stdin.flush()
        reply = self._server.stdout.readline().split()
        if len(reply) != 4:
            raise HarnessError(
                f"the harness stopped: {self.text('server.log').strip() or 'it was killed'}"
            )
        ending, number, wall_ns, cpu_ns = reply[0], *map(int, reply[1:])
        lines = [line.partition(" ")[::2] for line in self.text("report").splitlines()]
        printed = self.text("printed")
        done = ending == "exit" and ("done", "") in lines
        fault = None if done else self._fault(ending, number, dict(lines), printed, seconds)
        file = self.work / "samples"
        samples = np.fromfile(file, SAMPLE) if done and file.exists() else np.zeros(0, SAMPLE)
        return Answer(lines, fault, printed, wall_ns / 1e9, cpu_ns / 1e9, samples)

    def ask_about(self, file: str, request: Mapping[str, object], seconds: float) -> Answer:
        """For a task that takes one build and times nothing. Raises BuildFailed."""
        lines: list[Line] = [*request.items(), ("clock", "monotonic"), ("build", file, 0, 0)]
        return self.ask(lines, seconds).checked()

    def text(self, name: str) -> str:
        return text_if_any(self.work / name)

    def _fault(
        self, ending: str, number: int, said: dict[str, str], printed: str, seconds: float
    ) -> Fault:
        marker = self.work / "running"
        running = marker.read_bytes() if marker.exists() else b""
        build = int.from_bytes(running, "little", signed=True) if running else -1
        status, reason = _cause(ending, number, said, seconds)
        stopped = ending == "signal" and number in _SENT_FROM_OUTSIDE
        if stopped or build < 0:
            raise HarnessError(
                said.get("error") or f"the harness failed: {reason} {printed[-300:]}".strip()
            )
        return Fault(build, status, reason)


def _cause(ending: str, number: int, said: dict[str, str], seconds: float) -> tuple[Status, str]:
    if "wrong" in said:
        return "wrong", said["wrong"]
    if "unsupported" in said:
        return "unsupported", said["unsupported"]
    if ending == "timeout":
        return "timeout", f"it did not finish within {seconds:.3g} s"
    if ending == "exit":
        return "crashed", f"it called exit({number})"
    names = {known.value: known.name for known in signal.Signals}  # real-time signals have none
    reason = f"it died of {names.get(number, f'signal {number}')}"
    if number == signal.SIGILL:
        reason += ", a trap or an instruction that this processor lacks"
    return "crashed", reason


@contextmanager
def harness_server(
    work: Path, command: list[str], **options: Any
) -> Iterator[subprocess.Popen[str]]:
    """`options` are those of Popen."""
    with (work / "server.log").open("a") as log:
        pipe = subprocess.PIPE
        server = subprocess.Popen(
            command, cwd=work, stdin=pipe, stdout=pipe, stderr=log, text=True, **options
        )
    try:
        yield server
    finally:
        server.communicate()  # the end of its input stops it and its process


@contextmanager
def start_harness(toolchain: Toolchain, program: Path, cpu: int) -> Iterator[Harness]:
    taskset = shutil.which("taskset")
    if not taskset:
        raise Failure("`taskset` is not on PATH. Install util-linux.")
    with scratch_folder() as work, ExitStack() as servers:
        shutil.copy(program, work / "harness")
        here = toolchain.on_this_host()
        command = here.command(work, {}, ["./harness", "serve"])
        environment = environment_with(here.environment(work))

        def serve(cpu: int) -> subprocess.Popen[str]:
            pinned = [taskset, "--cpu-list", str(cpu), *command]
            return servers.enter_context(harness_server(work, pinned, env=environment))

        yield Harness(work, serve, cpu)
