"""What a history's folder keeps, so that no commit is built or timed twice.

The samples are ordinary runs under runs/. The records here are derived from them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import SAME_WITHIN, Verdict, verdict
from pqcycles.util.files import slug
from pqcycles.util.record import Record


class Build(NamedTuple):
    scheme: str
    variant: str
    compiler: str


class State(Record):
    """One build at one commit."""

    build: Build
    status: str
    reason: str = ""
    code: str = ""  # equal where the machine code is; empty for a gap
    outputs: str = ""  # equal where one version can use the other's keys


class Examined(Record):
    states: list[State]


class Cost(Record):
    processor: str
    code: str
    operation: str
    cost: float
    unit: str
    quality: str


class Ratio(Record):
    """The cost of `code` over that of `baseline`."""

    processor: str
    baseline: str
    code: str
    operation: str
    value: float
    low: float | None
    high: float | None
    p_holm: float
    quality: str

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low or float("nan"), self.high or float("nan"))

    def adjusted_p(self, comparisons: int) -> float:
        """Holm's correction is for the operations, and this one for the changes in a range."""
        return min(1.0, self.p_holm * comparisons)

    def verdict(self, comparisons: int) -> Verdict:
        return verdict(self.inverted().estimate, self.adjusted_p(comparisons))

    def is_settled(self, comparisons: int) -> bool:
        """Whether it shows a step or that there is none, or is about 1% and precisely known."""
        is_precise = self.estimate.high - self.estimate.low < SAME_WITHIN
        return self.verdict(comparisons) != "unclear" or is_precise

    def inverted(self) -> "Ratio":
        ends = {"low": self.high and 1 / self.high, "high": self.low and 1 / self.low}
        names = {"baseline": self.code, "code": self.baseline}
        return self.model_copy(update={"value": 1 / self.value, **ends, **names})


class Batch(Record):
    """The versions of one build that were timed together."""

    build: Build
    reference: str  # its code; empty for a confirmation, which has only pairs
    commits: dict[str, str]  # by their code
    costs: list[Cost]
    ratios: list[Ratio]
    failed: dict[str, State]  # by code, if the measuring machine refused it
    leaks: dict[str, set[tuple[str, str]] | None]  # kinds and functions by code; None if unchecked
    processors: dict[str, str] = {}  # of the nodes that timed it


@dataclass(frozen=True)
class Store:
    path: Path
    builds_key: str  # of what decides a commit's machine code, besides the commit
    method_key: str  # of what decides a cost, besides the machine code

    def _examined_file(self, commit: str) -> Path:
        return self.path / "records" / f"commits-{self.builds_key}" / f"{commit}.json"

    def examined(self, commit: str) -> Examined | None:
        file = self._examined_file(commit)
        return Examined.read(file) if file.is_file() else None

    def keep_examined(self, commit: str, examined: Examined) -> None:
        examined.save(self._examined_file(commit))

    @property
    def _batches(self) -> Path:
        return self.path / "records" / f"batches-{self.method_key}"

    def batches(self) -> Iterator[Batch]:
        """Oldest first."""
        return map(Batch.read, sorted(self._batches.glob("*.json")))

    def keep_batch(self, batch: Batch, run: RunFolder) -> None:
        started = max((job.started for job in run.jobs()), default="")
        batch.save(self._batches / f"{slug(str(started))}-{run.path.name}.json")

    def run_folder(self, name: str) -> RunFolder:
        return RunFolder(self.path / "runs" / name)
