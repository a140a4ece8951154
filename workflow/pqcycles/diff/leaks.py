"""Finds the timing leaks that the new version has, and the base does not."""

from collections import Counter
from dataclasses import dataclass
from operator import itemgetter

import pandas as pd

from pqcycles.analysis.leaks import LEAK, UNCHECKED, VERDICT
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import Row, each_row
from pqcycles.diff.plans import BASE, NEW, split_side
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed

# Lines move with any edit, so leaks are counted by function.
_place = itemgetter("scheme", "variant", "compiler", "kind", "function", "operation")
_function = itemgetter("scheme", "variant", "compiler", "kind", "function")


def _rows(analysis: Analysis, side: str) -> list[Row]:
    return [
        row | {"variant": split_side(row["variant"])[0]}
        for row in (each_row(analysis.tables[VERDICT]) if VERDICT in analysis.tables else [])
        if split_side(row["variant"])[1] == side
    ]


def _line(row: Row) -> str:
    line: str = "" if pd.isna(row["line"]) else f":{row['line']}"
    return f"{row['file']}{line}" or "an unknown line"


@dataclass(frozen=True)
class Finding:
    """A function with more lines of one verdict than in the base."""

    build: str
    kind: str
    function: str
    lines: list[str]
    operations: list[str]

    @property
    def place(self) -> str:
        article = "an" if self.kind == "address" else "a"
        return f"{article} {self.kind} in {self.function}, at {listed(self.lines)}"

    def sentence(self, what: str, version: str) -> str:
        return (
            f"{self.build} has a new {what} in {version}: a secret reaches {self.place}, "
            f"during {listed(self.operations)}."
        )


def new_findings(analysis: Analysis, verdict: str) -> list[Finding]:
    base, new = (
        [row for row in _rows(analysis, side) if row["verdict"] in (verdict, LEAK)]
        for side in (BASE, NEW)
    )
    before, after = Counter(map(_place, base)), Counter(map(_place, new))
    added = (
        row for row in new if row["verdict"] == verdict and after[_place(row)] > before[_place(row)]
    )
    return [
        Finding(
            f"{scheme} {variant} ({compiler})",
            kind,
            function,
            [_line(row) for row in rows],
            [row["operation"] for row in rows],
        )
        for (scheme, variant, compiler, kind, function), rows in grouped(added, _function).items()
    ]


def unchecked_builds(analysis: Analysis) -> list[str]:
    """A sentence for each build of the new version in which a leak could have gone unseen."""
    rows = (row for row in _rows(analysis, NEW) if row["verdict"] == UNCHECKED)
    builds = grouped(rows, itemgetter("scheme", "variant", "compiler"))
    return [
        f"{scheme} {variant} was not checked for timing leaks: {listed(r['detail'] for r in own)}."
        for (scheme, variant, _), own in builds.items()
    ]
