"""What a reader extracts from a file. A name that the file does not give is empty."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean, median, quantiles
from typing import Literal
from unicodedata import normalize

from pqcycles.importing.vocabulary import known_operation
from pqcycles.model.names import folded
from pqcycles.stats.quantiles import tail_statistics
from pqcycles.util.numbers import listed
from pqcycles.util.text import plain_characters

MAX_ENTRIES = 20_000
# Not all of NFKC, which would merge a footnote's superscript digit into the number before it.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
UNSTATED = "value"  # the column of a cost whose statistic --values must give
COSTS = ("q1", "median", "q3", "mean", "p90", "p99", "stq2")
# A number with a unit, or two numbers side by side.
MEASUREMENT = re.compile(
    r"(?i)\d ?(?:k?cycles|ticks|[pnmu\u00b5\u03bc]s|[mu]?secs?|[a-z]{0,5}seconds?|ops|[kmg]i?b/s)\b"
    r"|\ds +\d|\d s\b|(?:cycles|ticks)[^=:\d]{0,12}[=:]\s*\d|(?<![^\s|])\d[\d.]*[\s|]+\d[\d.]*(?![^\s|])"
)
Subject = Literal["summary", "sizes", "memory", "speedups", "balance", "threads"]


class Unreadable(Exception):
    """The message gives the cause and the fix. The caller adds the file's name."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


class NotUnderstood(Unreadable):
    """The caller also adds the file's headings or names, and the command to complete."""


@dataclass(frozen=True)
class Entry:
    """A row of the table `subject`."""

    subject: Subject
    place: str  # such as "line 3"
    values: Mapping[str, int | float]  # by column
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
    lines: Sequence[str] = ()  # the places that it comes from, if there is more than `place`
    name: str = ""  # of a benchmark, which has the scheme and the operation in it
    position: int = 0  # among the schemes that a file does not name
    part: int = 0  # among its tables, or the stretches of a log
    title: str = ""  # of its table
    likely_scheme: str = ""  # named in a line nearby. --scheme overrides it
    argument: str = ""  # a part of a benchmark's name that is added to its variant, such as /64
    symmetric: str = ""  # who provides SHA-3

    @property
    def key(self) -> tuple[object, ...]:
        """What it is a result of, in any spelling. In flags, letter case and dashes matter."""
        operation = known_operation(self.operation) or self.operation
        names = self.name, self.scheme, operation, self.variant, self.machine
        spelled = (name if name.startswith("-") else folded(name) for name in names)
        return self.subject, *spelled, self.compiler, self.flags, *self.labels.items()


@dataclass
class Found:
    """One file while it is being read."""

    name: str
    options: Mapping[str, str]
    stored: bool = False  # a run has it without its rows, and must open even if it is doubtful
    entries: list[Entry] = field(default_factory=list)
    measured: list[str] = field(default_factory=list)  # the places that hold a measurement
    repeated: list[str] = field(default_factory=list)  # those that only say again what is read
    stated: dict[str, dict[str, None]] = field(default_factory=dict)  # by option
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    advice: tuple[str, str] | None = None  # its headings or names, and the options that they need
    tool: "Format | None" = None  # None for a plain table

    def states(self, option: str, values: Sequence[str]) -> None:
        """An empty value is one that the file leaves to the option."""
        self.stated.setdefault(option, {}).update(dict.fromkeys(values))

    def doubt(self, message: str, place: str) -> None:
        """Refuses a new import. A stored run gets a warning instead."""
        if not self.stored:
            raise Unreadable(message, place)
        self.warnings.append(": ".join(filter(None, [place, message])))

    def add(self, entry: Entry) -> None:
        if len(self.entries) >= MAX_ENTRIES:
            raise Unreadable(f"more than the limit of {MAX_ENTRIES:,} results. Import a part.")
        self.entries.append(entry)


@dataclass(frozen=True)
class Format:
    name: str  # also the default name of a variant
    meaning: str  # what its numbers mean, for the paper
    pattern: str  # some line of every such file matches it
    read: Callable[[str, Found], None]
    unit: str = "cycles"  # where the file does not say
    baselines: Sequence[str] = ()  # its names for portable code, which is listed first
    measurement: re.Pattern[str] = MEASUREMENT  # in each line that holds one


def statistics_of(samples: Sequence[float]) -> dict[str, float]:
    found = {"samples": len(samples), "median": median(samples), "mean": fmean(samples)}
    if len(samples) > 1:
        found["q1"], _, found["q3"] = quantiles(samples, method="inclusive")
    return found | tail_statistics(samples)


def of_repetitions(name: str, places: Sequence[str], means: Sequence[float]) -> Entry:
    """A loop that was timed once or several times, in nanoseconds."""
    values, samples = (statistics_of(means), means) if means[1:] else ({"mean": means[0]}, ())
    return Entry("summary", places[0], values, unit="ns", samples=samples, lines=places, name=name)


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Returns one line without typographic or control characters, or Markdown emphasis."""
    words = plain_characters(normalize("NFC", text)).translate(_FULL_WIDTH).split()
    if len(words) < 20 and (marked := re.fullmatch(r"(\*\*|`)(.+)\1", " ".join(words))):
        words = marked[2].split()
    return " ".join("".join(filter(str.isprintable, word)) for word in words)


def quoted(names: Iterable[object], most: int = 6) -> str:
    return listed((f"`{str(name)[:60]}`" for name in names), most)


def numbered_lines(text: str) -> list[tuple[str, str]]:
    """Returns the place and the stripped text of each line that is not blank."""
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return [(f"line {number}", line) for number, line in lines if line]
