"""What a reader extracts from a file. A name that the file does not give is empty."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean, median, quantiles
from typing import Literal

from pqcycles.stats.quantiles import tail_statistics
from pqcycles.util.text import plain_characters

MAX_ENTRIES = 20_000
# Not all of NFKC, which would merge a footnote's superscript digit into the number before it.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
UNSTATED = "value"  # the column of a cost whose statistic --values must give
Subject = Literal["summary", "sizes", "memory", "speedups", "balance", "threads"]


class Unreadable(Exception):
    """The message gives the cause and the fix. The caller adds the file's name."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


@dataclass(frozen=True)
class Entry:
    """A row of the table `subject`."""

    subject: Subject
    place: str  # such as "line 3"
    values: Mapping[str, float]  # by column
    scheme: str = ""
    operation: str = ""
    variant: str = ""
    machine: str = ""
    compiler: str = ""
    flags: str = ""
    unit: str = ""
    kind: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)  # further columns that tell rows apart
    samples: Sequence[float] = ()
    implementation: str = ""  # the variant's name in the file
    rounding: float = 0  # the relative error of the printed value
    position: int = 0  # among the schemes that a file does not name
    likely_scheme: str = ""  # named in a line nearby. --scheme overrides it
    argument: str = ""  # a part of a benchmark's name that is added to its variant, such as /64
    symmetric: str = ""  # who provides SHA-3


@dataclass
class Found:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stored: bool = False  # the file is already part of a run

    def doubt(self, message: str, place: str) -> None:
        """Refuses a new import. A stored run must still open, and gets a warning instead."""
        if not self.stored:
            raise Unreadable(message, place)
        self.warnings.append(f"{place}: {message}")

    def add(self, entry: Entry) -> None:
        if len(self.entries) >= MAX_ENTRIES:
            raise Unreadable(f"more than the limit of {MAX_ENTRIES:,} results. Import a part.")
        self.entries.append(entry)


@dataclass(frozen=True)
class Format:
    name: str  # also the default name of a variant
    meaning: str  # what its numbers mean, for the paper
    pattern: str  # some line of every such file matches it
    read: Callable[[str], Found]
    unit: str = "cycles"  # where the file does not say
    baselines: Sequence[str] = ()  # its names for portable code, which is listed first


def statistics_of(samples: Sequence[float]) -> dict[str, float]:
    found = {"samples": len(samples), "median": median(samples), "mean": fmean(samples)}
    if len(samples) > 1:
        found["q1"], _, found["q3"] = quantiles(samples, method="inclusive")
    return found | tail_statistics(samples)


def of_repetitions(means: Sequence[float]) -> tuple[dict[str, float], Sequence[float]]:
    """The values and samples of a loop that was timed once or several times."""
    return (statistics_of(means), means) if len(means) > 1 else ({"mean": means[0]}, ())


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Returns one line without typographic or control characters, or Markdown emphasis."""
    words = plain_characters(text).translate(_FULL_WIDTH).split()
    if len(words) < 20 and (marked := re.fullmatch(r"(\*\*|`)(.+)\1", " ".join(words))):
        words = marked[2].split()
    return " ".join("".join(filter(str.isprintable, word)) for word in words)


def numbered_lines(text: str) -> list[tuple[str, str]]:
    """Returns the place and the stripped text of each line that is not blank."""
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return [(f"line {number}", line) for number, line in lines if line]
