"""What the paper is made of. Every string is plain text, and is never read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal


class Bold(str):
    """A cell that holds the best value."""


@dataclass(frozen=True)
class Column:
    heading: str
    numeric: bool = False  # aligned right
    group: str = ""  # neighbours with the same group share a heading above their own
    names_row: bool = False  # with such columns, a wide table is split, and each part has them


@dataclass(frozen=True)
class Table:
    """A readable table. It becomes tables/NAME.md and .tex; a section may also hold it."""

    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    builds: Sequence[tuple[str, ...]] = ()  # whose costs it compares, by the columns of BUILD


@dataclass(frozen=True)
class Picture:
    """A plot, once drawn."""

    caption: str
    inches: float
    pdf: bytes
    svg: bytes = b""


@dataclass(frozen=True)
class Figures:
    """A placeholder for the plot NAME and every NAME.SOMETHING that was drawn."""

    name: str

    def among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if f"{name}.".startswith(f"{self.name}.")]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


Block = str | Bullets | Table | Figures  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    """A part of the paper's results. One that has nothing to show is left out.

    In the body, it keeps its paragraphs and its first figure or table. The rest go to the appendix.
    """

    heading: str
    blocks: Sequence[Block] = field(default_factory=list)
    topic: str | None = None  # it leads the paper if the study is about that
    answer: Sequence[str] = ()  # short sentences for the abstract, which `blocks` do not repeat
    part: Literal["results", "replication", "appendix"] = "appendix"


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x20\x7f]+", " ", text).strip()


def column_groups(columns: Sequence[Column]) -> list[tuple[str, int]]:
    """Each upper heading and how many columns it spans; empty if there is none."""
    spans = [(group, len(list(same))) for group, same in groupby(c.group for c in columns)]
    return spans if any(group for group, _ in spans) else []


def filled_in(table: Table) -> Iterator[Sequence[str]]:
    """Its rows, with the first names put back where they were left out as repeats."""
    above: Sequence[str] = [""] * len(table.columns)
    for row in table.rows:
        given = (at for at, cell in enumerate(row) if cell or table.columns[at].numeric)
        first = next(given, 0)
        above = [*above[:first], *row[first:]]
        yield above
