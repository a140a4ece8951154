"""What a feature may show in the terminal after a run. Rows are text, as pandas is slow to load."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.report.caveats import AT_MOST

TextRow = dict[str, str]


TRUST_MARKS = {"~": "~ noisy", AT_MOST: f"{AT_MOST} upper bound, as no sample was quiet"}


@dataclass(frozen=True)
class TextTable:
    title: str
    headings: list[str]
    lines: list[list[str]]
    legend: str
    ranked: Collection[str] = ()  # schemes that it sets side by side; if many, it alone shows them


class Line(NamedTuple):
    text: str
    style: str | None = None


MakesSummary = Callable[[RunFolder], Iterable[TextTable | Line]]


def shown_statistic(rows: Iterable[TextRow]) -> str:
    """Some tools report only a mean."""
    return "mean" if any(row["mean"] and not row["median"] for row in rows) else "median"


def trust_mark(row: TextRow) -> str:
    """To stand before a cost."""
    return AT_MOST if is_bound(row) else "~" * is_noisy(row)
