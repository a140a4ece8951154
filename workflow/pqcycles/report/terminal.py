"""What a feature may show in the terminal after a run. Rows are text, as pandas is slow to load."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from pqcycles.analysis.breadth import is_survey
from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.report.caveats import AT_MOST
from pqcycles.report.unverified import Unverified

TextRow = dict[str, str]
SchemeRows = dict[str, dict[str, TextRow]]  # by scheme and operation

TRUST_MARKS = {"~": "~ noisy", AT_MOST: f"{AT_MOST} upper bound, as no sample was quiet"}


@dataclass(frozen=True)
class TextTable:
    title: str
    headings: list[str]
    lines: list[list[str]]  # a line with a single cell is a subheading
    legend: str
    ends_with_text: bool = True  # in its last column; those between hold numbers
    names: int = 1  # the columns at the left that hold text
    crowded: bool = False  # drops the margins
    # For a table of costs: 0 has every operation, and higher ones say less. Only one kind is shown.
    brevity: int | None = None


class Line(NamedTuple):
    text: str
    style: str | None = None


class Stored(NamedTuple):
    run: RunRecord
    tables: Mapping[str, list[TextRow]]


MakesSummary = Callable[[Stored], Iterable[TextTable | Line]]


def ranked_groups(fastest: Iterable[TextRow]) -> dict[tuple[str, str, str], SchemeRows]:
    """The rows of fastest.csv by machine, kind and unit, for the groups that get a ranking."""
    groups: dict[tuple[str, str, str], SchemeRows] = {}
    for row in fastest:
        schemes = groups.setdefault((row["machine"], row["kind"], row["unit"]), {})
        schemes.setdefault(row["scheme"], {})[row["operation"]] = row
    return {
        key: schemes
        for key, schemes in groups.items()
        if is_survey({name: r["family"] for name, rows in schemes.items() for r in rows.values()})
    }


def mark_unverified(table: TextTable, builds: Iterable[TextRow]) -> TextTable:
    """For a table whose first column has the schemes, each as a `Name`."""
    unverified = Unverified(builds)
    note = unverified.note(line[0] for line in table.lines)
    lines = [[unverified.marked(first), *rest] for first, *rest in table.lines]
    return replace(table, lines=lines, legend="; ".join(filter(None, [table.legend, note])))


def used_marks(meanings: Mapping[str, str], cells: Iterable[str]) -> str:
    """A legend of the marks that appear in `cells`."""
    shown = "".join(cells)
    return "; ".join(meaning for mark, meaning in meanings.items() if mark in shown)


def trust_mark(row: TextRow) -> str:
    """The mark that goes before a cost."""
    return AT_MOST if is_bound(row) else "~" if is_noisy(row) else ""
