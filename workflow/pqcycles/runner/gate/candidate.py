"""A build on its way through a job."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from pqcycles.build.binary import starts_threads
from pqcycles.build.compile import Built
from pqcycles.build.toolchains.architectures import architecture_name
from pqcycles.model.plan import Recipe
from pqcycles.model.runfolder.records import BuildEntry, GateRecord, Sizes, Status
from pqcycles.util.record import Record


class Cost(Record):
    """A rough cost, good only for planning."""

    least_ns: float
    mean_ns: float
    slots: int = 1  # the inputs of one batch that fit in the first-level cache
    in_place: bool = False  # a call spoils its input


class Findings(Record):
    """What the gate saw of a build that was right on its own."""

    sizes: Sizes
    repeatable: bool
    trips: list[str]  # a digest of each round trip's outputs
    tampered: list[str]  # digests of the answers to changes in ever more bytes
    first_record: str  # the SHA-256 of its known-answer record, if it made one
    inner: str | None
    costs: dict[str, Cost]
    checks: list[str]
    printed: str
    version: str = ""
    code_path: str = ""
    optional_checks: dict[str, str] = {}
    unused_vector_code: list[str] = []
    takes_turns: bool = False  # with a peer, as a side of a handshake does


@dataclass
class Candidate:
    entry: BuildEntry
    recipe: Recipe
    built: Built
    folder: str = ""  # within the harness's, with the files that it reads
    file: str = ""  # its name in the harness's folder
    status: Status = "ok"
    reason: str = ""
    log: str = ""
    findings: Findings | None = None
    checks: list[str] = field(default_factory=list)
    found: dict[str, JsonValue] = field(default_factory=dict)  # by features' own checks

    @property
    def gate_result(self) -> Findings:
        assert self.findings
        return self.findings

    @property
    def call_seconds(self) -> float:
        """Of one call of each of its operations."""
        return 1e-9 * sum(cost.mean_ns for cost in self.gate_result.costs.values())

    @property
    def emulated(self) -> bool:
        return self.built.emulation is not None

    @property
    def architecture(self) -> str:
        return architecture_name(self.built.record.compiler.target.partition("-")[0])

    def refuse(self, status: Status, reason: str, log: str = "") -> None:
        self.status, self.reason, self.log = status, reason, log or self.log

    def record(self) -> GateRecord:
        emulation, binary = self.built.emulation, self.built.binary
        described = {"version", "code_path", "optional_checks", "repeatable", "unused_vector_code"}
        described.add("takes_turns")
        return GateRecord(
            key=self.entry.key,
            variant=self.entry.variant,
            compiler=self.entry.compiler,
            parts=self.entry.parts,
            sha256=self.built.record.sha256,
            status=self.status,
            reason=self.reason,
            checks=self.checks,
            sizes=self.findings.sizes if self.findings else None,
            log=self.log,
            found=self.found,
            emulator=f"{emulation.version}, -cpu {emulation.cpu}" if emulation else "",
            threaded=bool(self.findings and binary and starts_threads(binary)),
            **(self.findings.model_dump(include=described) if self.findings else {}),
        )
