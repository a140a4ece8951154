"""Marks the schemes with builds that the gate held to no outside answer."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pqcycles.report.document import Table
from pqcycles.util.grouping import grouped
from pqcycles.wording.labels import Name
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)


class Unverified:
    def __init__(self, builds: Iterable[Mapping[str, Any]]) -> None:
        """`builds` are the rows of builds.csv, as values or as text."""
        self._variants: dict[str, list[str]] = {}  # empty if it is true of them all
        for scheme, rows in grouped(builds, lambda row: str(row["scheme"])).items():
            variants = grouped(rows, lambda row: str(row.get("outside_answer")).lower())
            if "false" in variants:
                names = dict.fromkeys(row["variant"] for row in variants["false"])
                self._variants[scheme] = list(names) if "true" in variants else []

    def marked(self, cell: str) -> str:
        if isinstance(cell, Name) and cell.original in self._variants:
            return cell.followed_by("\N{NO-BREAK SPACE}\N{SECTION SIGN}")
        return cell

    def note(self, cells: Iterable[str], *, as_sentence: bool = False) -> str:
        """The meaning of the mark, if one of `cells` gets it."""
        named = (cell.original for cell in cells if isinstance(cell, Name))
        schemes = {name: self._variants[name] for name in named if name in self._variants}
        return _WORDS.note(schemes, as_sentence)

    def table(self, table: Table) -> Table:
        cells = [cell for row in table.rows for cell in row]
        cells += [text for column in table.columns for text in (column.heading, column.group)]
        if not (note := self.note(cells, as_sentence=True)):
            return table
        columns = [
            replace(column, heading=self.marked(column.heading), group=self.marked(column.group))
            for column in table.columns
        ]
        rows = [list(map(self.marked, row)) for row in table.rows]
        return replace(table, caption=f"{table.caption} {note}.", columns=columns, rows=rows)
