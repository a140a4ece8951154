"""What a feature may show in the terminal after a run. Rows are text, as pandas is slow to load."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.report.caveats import AT_MOST

TextRow = dict[str, str]

TRUST_MARKS = {"~": "~ noisy", AT_MOST: f"{AT_MOST} upper bound, as no sample was quiet"}


@dataclass(frozen=True)
class TextTable:
    title: str
    headings: list[str]
    lines: list[list[str]]  # a line with a single cell is a subheading
    marks: Mapping[str, str] = field(
        default_factory=dict
    )  # with their meanings, besides TRUST_MARKS
    note: str = ""
    ends_with_text: bool = True  # in its last column; those between hold numbers
    names: int = 1  # the columns at the left that hold text
    crowded: bool = False  # drops the margins
    # For a table of costs: 0 has every operation, and higher ones say less. Only one kind is shown.
    brevity: int | None = None

    def legend(self) -> str:
        """The note, and the meanings of the marks on its numbers."""
        end = -1 if self.ends_with_text else None
        shown = "".join(cell for line in self.lines for cell in line[self.names : end])
        used = (words for mark, words in {**TRUST_MARKS, **self.marks}.items() if mark in shown)
        return "; ".join(filter(None, [self.note, *used]))


class Line(NamedTuple):
    text: str
    style: str | None = None


class Stored(NamedTuple):
    run: RunRecord
    tables: Mapping[str, list[TextRow]]


MakesSummary = Callable[[Stored], Iterable[TextTable | Line]]


def trust_mark(row: TextRow) -> str:
    """The mark that goes before a cost."""
    return AT_MOST if is_bound(row) else "~" if is_noisy(row) else ""
