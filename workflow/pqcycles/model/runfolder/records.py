"""Format 1 of a run folder's records. docs/reference/run-folder.md describes it.

A released folder must open in every later release: add fields with defaults, and
neither rename nor reinterpret one.
"""

from typing import Literal

from pydantic import JsonValue

from pqcycles.model.processor import Microarchitectures
from pqcycles.model.protocols import PROTOCOLS, Protocol
from pqcycles.model.runfolder.appearance import Appearance
from pqcycles.util.record import Record

FORMAT = 1
OWN_CODE = "its own code"  # in `unmoved`, if a build could not be laid out

Status = Literal["ok", "unsupported", "build-failed", "wrong", "crashed", "timeout"]
Unit = Literal["cycles", "ticks", "ns"]
Ending = Literal["precision", "budget", "counts", "nothing to time"]


class Method(Record):
    """What samples must share, besides their machine code, to be pooled."""

    protocol: str
    seed: int
    clock: str
    message_bytes: int
    counts: dict[str, int]
    harness: str  # a hash of its sources, which may differ if the machine code does not
    layouts: int = 1  # the ways in which each build is linked
    block: int = 1  # so many successive layouts give every function each offset once

    @property
    def rules(self) -> Protocol:
        return PROTOCOLS[self.protocol]


class StudyRecord(Record):
    name: str
    title: str | None = None
    question: str | None = None
    focus: list[str] = []
    schemes: list[str]
    variants: list[str]
    operations: list[str]
    compilers: list[str]
    protocol: str
    jobs: int
    precision: float
    budget: float
    timeout: float = 0
    seed: int


class SchemeRecord(Record):
    name: str
    family: str
    kind: str
    level: int | None
    security: str
    specification: str
    mathematics: str
    standing: str
    licence: str
    note: str
    operations: list[str]  # the study's operations that it offers
    lacks: list[str]  # the study's operations that it does not offer
    varies: list[str] | None = None  # those whose cost varies by design; None if not declared
    same_as: str | None = None  # the scheme that it implements, and that scheme's family
    same_as_family: str | None = None
    only_portable: bool = False  # although its authors have vector code


class VariantRecord(Record):
    description: str
    gain_over: dict[str, str]
    label: str | None = None


class SourceRecord(Record):
    name: str
    digest: str  # a crate's SHA-256, a commit, or a hash of a folder's files
    commit: str | None = None  # of the git work tree that holds a folder
    modified: bool | None = None  # whether the folder differed from that commit


class BuildEntry(Record):
    """A build that the study asks for. `key` hashes its names and `parts`, except the harness."""

    key: str
    scheme: str
    variant: str
    compiler: str
    implementation: str
    symmetric: str
    parts: dict[str, str]
    lacking: str | None = None  # why there is nothing to compile
    source: str = ""  # its name and version
    is_library: bool = False  # it reports its version and code path, as a deployed library does
    seed_only: bool = False  # its public interface takes only a seed as the secret key
    this_work: str = ""  # the manifest that adds it to its family, unless it is prior work

    def timed_source(self, reported_version: str | None) -> str:
        """The source and its version. If an installed library reports one, our folder is only glue."""
        if reported_version and self.source.startswith("folder "):
            return f"{self.implementation.split()[0].rstrip(',')} {reported_version}"
        return self.source


class PassRecord(Record):
    """Work on each scheme besides its timing, such as counting instructions."""

    settings: dict[str, JsonValue] = {}  # a change sets its earlier jobs aside
    every_job: bool = True  # otherwise only the first job on each machine runs it
    seconds: float = 0  # an estimate of the longest time for one scheme
    emulates: bool = False  # whether it also applies to builds for another architecture
    cheapest_first: bool = False  # whether it gets the builds in the order of their timed costs


class ClaimRecord(Record):
    """A claim that a quantity lies between `low` and `high`. An empty list means all."""

    statement: str
    published: str  # who published it; empty for the study's own claims
    quantity: str
    low: float | None
    high: float | None
    variant: str | None
    baseline: str | None
    baseline_scheme: str | None
    schemes: list[str]  # always listed in full
    operations: list[str]
    compilers: list[str]
    where: dict[str, str]


class ImportRecord(Record):
    """Another tool's file, stored unchanged, the options that it was imported with, and its rows."""

    file: str  # within raw/
    sha256: str
    options: dict[str, str] = {}
    rows: str = ""  # the file of what was read from it, within raw/
    rows_sha256: str = ""

    @property
    def files(self) -> dict[str, str]:
        """The SHA-256 of each."""
        return {self.file: self.sha256} | ({self.rows: self.rows_sha256} if self.rows else {})


class RunRecord(Record):
    """run.json"""

    format: int = FORMAT
    pqcycles: str
    study: StudyRecord
    method: Method
    schemes: list[SchemeRecord]
    variants: dict[str, VariantRecord]
    sources: list[SourceRecord]
    toolchains: dict[str, str]  # each compiler's recipe, hashed
    builds: list[BuildEntry]
    claims: list[ClaimRecord] = []
    imports: list[ImportRecord] = []  # a run with imports has no jobs or builds
    passes: dict[str, PassRecord] = {}
    appearance: Appearance = Appearance()
    microarchitectures: Microarchitectures = {}  # of the user's processors.yaml

    @property
    def protocol(self) -> Protocol:
        return self.method.rules

    def harness_sources(self, entry: BuildEntry) -> str:
        """Identifies the sources of the harness and of the build's adapter."""
        return f"{self.method.harness}-{entry.parts.get('harness')}"


class CompilerRecord(Record):
    name: str
    origin: str  # image, packages (the image's, without a container), own image, host, prefix, module or spack
    version: str
    target: str
    recipe: str
    image_sha256: str | None = None
    fallback: str | None = None  # in older runs, why the host's compiler stood in for the image


class BuildRecord(Record):
    """builds/*.json"""

    key: str
    status: Status
    reason: str = ""
    compiler: CompilerRecord
    flags: list[str]
    link_flags: list[str]
    sha256: str | None = None
    file_bytes: int | None = None
    log: str = ""
    machine_code: str = ""  # a hash of what is loaded from the build and from the harness
    harness_sources: str = ""  # from which that machine code was compiled
    project_tool: str = ""  # the version of CMake, make or rustc that built the project
    project_flags: list[str] = []  # those that its build gave most of its files
    unmoved: list[str] = []  # the shared libraries that it calls, whose code no layout moves
    source_files: list[str] | None = None  # those of its source that it read; None if unknown
    outside_files: str = ""  # a hash of the others that a compiler on the host read
    shared_code: str = ""  # a hash of the shared libraries that it loads from the host
    native: dict[str, list[str]] = {}  # what each flag such as -march=native stood for


class Sizes(Record):
    public_key_bytes: int
    secret_key_bytes: int
    sealed_bytes: int
    secret_bytes: int


class Peak(Record):
    """The peak memory use of one call of an operation."""

    stack_bytes: int
    heap_bytes: int


class Footprint(Record):
    """The size and memory use of a build. Values that could not be measured are absent."""

    code_bytes: int | None = None
    static_bytes: int | None = None
    libraries: list[str] = []  # their code is not counted
    peaks: dict[str, Peak] = {}  # by operation
    longest_sealed_bytes: int | None = None  # of a complete ciphertext or signed message
    problem: str = ""


class GateRecord(Record):
    """The outcome of one build in one job, in the gate and while it was timed."""

    key: str
    variant: str
    compiler: str
    parts: dict[str, str]
    sha256: str | None
    status: Status
    reason: str = ""
    checks: list[str] = []
    sizes: Sizes | None = None
    footprint: Footprint | None = None
    log: str = ""
    emulator: str = ""  # set if the build is for another architecture and so was not timed
    version: str = ""  # this and the next are what a library says of itself at run time
    code_path: str = ""
    optional_checks: dict[str, str] = {}  # whether it makes each: yes, likely, no or unknown
    repeatable: bool | None = None  # whether the seed decides its outputs; None if not recorded
    threaded: bool = False  # it calls a function that starts threads
    unused_vector_code: list[str] = []  # some functions that have it, if it executes none
    takes_turns: bool = False  # with a peer, as a side of a handshake does
    found: dict[str, JsonValue] = {}  # by features' own checks


class Calibration(Record):
    clock: str  # it times the probes, and the samples too unless there is a counter
    counter: str | None
    unit: Unit
    why: str  # why the unit is not cycles
    ticks_per_second: float
    step: float
    probe_loops: int
    probe_cycles: float | None  # the length of the latency probe, where it is known
    latency: int | None = None  # of a multiplication, in cycles, which each process checks


class ProbeCheck(Record):
    """Whether the probes report a quiet core as quiet right after other code."""

    outcome: Literal["passed", "failed", "unchecked"] = "unchecked"
    discards: int = 1  # untimed passes of the throughput probe before the timed one
    error: float | None = None  # the relative error that remained


class CpuWatch(Record):
    """How long a CPU was tried, and how much of that time the probes found it quiet."""

    seconds: float = 0
    quiet_seconds: float = 0


class JobRecord(Record):
    """raw/*/job.json: one turn of a scheme's timing, or one other pass, in one submission."""

    format: int = FORMAT
    name: str
    scheme: str
    operations: list[str]
    method: Method
    target: str
    number: int
    started: str
    seconds: float
    ended_by: Ending
    precision: float
    budget: float
    timeout: float = 0
    builds: list[GateRecord]
    control: str | None  # the key of the build that was timed twice
    node: str
    slurm_job_id: str | None
    exclusive: bool | None
    granted: list[int]
    cpu: int
    affinity: list[int]
    siblings: list[int]
    cpu_model: str
    container: str | None
    clock: str
    calibration: Calibration
    governor: str | None
    turbo: bool | None
    smt: bool | None
    virtual: bool | None
    kernel: str
    microcode: str | None
    load: float | None
    files: dict[str, str]  # each raw file's SHA-256
    pass_name: str = ""  # empty for the timing
    settings: dict[str, JsonValue] = {}  # the pass's
    found: dict[str, JsonValue] = {}  # the pass's results besides its files
    part: int = 1  # which of the scheme's turns in this job
    owed: list[str] = []  # the schemes still due the rest of their budget
    cpus: list[int] = []  # every CPU that it sampled on; `cpu` is the one most used
    watches: dict[int, CpuWatch] = {}  # by CPU
    probe_check: ProbeCheck | None = None
    machine_code: dict[str, str] = {}  # by build key

    @property
    def used_cpus(self) -> list[int]:
        return self.cpus or [self.cpu]
