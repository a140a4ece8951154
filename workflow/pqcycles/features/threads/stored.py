"""What the pass `threads` stores. docs/reference/threads.md describes it."""

from typing import Literal

from pqcycles.util.record import Record

PASS = "threads"
MEANS = "means.parquet"  # a row for each timed batch of each worker
WORKERS = "workers.parquet"  # a row for each worker of each process

ALL = "all"
SINGLE = "single"
UNFILLED = "unfilled"  # `all` without the filler load, for the normalised latency

Placement = Literal["cores", "siblings", "oversubscribed"]


class Counts(Record):
    """One measurement of one operation by one worker."""

    warm_ups: int
    means: int
    calls: int

    @property
    def total(self) -> int:
        return self.warm_ups + self.means * self.calls


class Settings(Record):
    threads: list[int]
    workers: str
    variants: str
    operations: list[str]  # the whole ones that the study allows
    counts: Counts


class Layout(Record):
    """Where some workers run."""

    cpus: list[int]  # of each worker
    placement: Placement
    cores: int
    small_cores: int

    @property
    def threads(self) -> int:
        return len(self.cpus)

    @property
    def threads_per_core(self) -> float:
        return self.threads / self.cores


class Outcome(Record):
    """How one build fared. One that failed did so without threads being the cause."""

    key: str
    status: Literal["ok", "thread-unsafe", "failed"] = "ok"
    reason: str = ""
    symbols: list[str] = []  # of the static data that changes during calls
    counts: Counts | None = None  # that it was measured with


class Found(Record):
    layouts: list[Layout]  # the raw files number them from 0, which is one thread
    smt: tuple[int, int] | None  # the layouts of two threads on one core, and on two
    cores: int  # that the job had
    cpus: int
    siblings_withheld: bool  # its cores have hardware threads that the job was not given
    operations: list[str]
    outcomes: list[Outcome]
