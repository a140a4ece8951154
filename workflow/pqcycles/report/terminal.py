"""What a feature may show in the terminal after a run. Rows are text, as pandas is slow to load."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.report.caveats import AT_MOST
from pqcycles.util import numbers
from pqcycles.util.record import Record
from pqcycles.wording.notices import Worded

TextRow = dict[str, str]

OVERVIEW = "tables/overview.json"
_LEAST_ABBREVIATED = 1e7  # so that four variants of a slow scheme fit 80 columns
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


class Overview(Record):
    """What the terminal says besides its tables. It is stored, so the run is not analysed again."""

    answer: list[str] = []
    notices: list[Worded]


class Line(NamedTuple):
    text: str
    style: str | None = None


class Stored(NamedTuple):
    run: RunRecord
    tables: Mapping[str, list[TextRow]]


def short_cost(text: str) -> str:
    return (numbers.compact if float(text) >= _LEAST_ABBREVIATED else numbers.count)(float(text))


def trust_mark(row: TextRow) -> str:
    """The mark that goes before a cost."""
    return AT_MOST if is_bound(row) else "~" if is_noisy(row) else ""


def ranked_cost(row: TextRow) -> str:
    """With a star at rank 1, and in brackets if it is a mean."""
    best = "*" if row["rank"] == "1" else ""
    cost = best + trust_mark(row) + numbers.compact(float(row["cost"]))
    return f"({cost})" if row["statistic"] == "mean" else cost
