"""How noisy numbers and upper bounds are marked, and the words that explain the marks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pqcycles.analysis.quality import UPPER_BOUND, AnyRow, are_bounds, estimated, is_bound, is_noisy
from pqcycles.util import numbers

if TYPE_CHECKING:  # the terminal starts without pandas
    import pandas as pd

AT_MOST = "\N{LESS-THAN OR EQUAL TO}"  # before a cost
ON_A_BOUND = "\N{DOUBLE DAGGER}"  # before a ratio, which may be too high or too low
_MEANINGS = {
    AT_MOST: "an upper bound, as no sample was quiet",
    ON_A_BOUND: "a value that rests on an upper bound and is not an estimate",
}
_SPACE = "\N{NO-BREAK SPACE}"
LEAKS = " (leaks)"  # after the name of a build


def marked(sign: str, text: str) -> str:
    return f"{sign}{_SPACE}{text}" if sign and text not in ("", numbers.NONE) else text


def leak_mark(row: AnyRow) -> str:
    return LEAKS if row.get("constant_time") == "leak" else ""


def mark(row: AnyRow, bound: str = ON_A_BOUND, flag: str = UPPER_BOUND) -> str:
    """The sign for a ratio, or for a whole row. `flag` is the column that tells an upper bound."""
    return bound if is_bound(row, flag) else numbers.NOISY if is_noisy(row) else ""


def bare_cost(row: AnyRow, column: str, flag: str = UPPER_BOUND) -> str:
    """Without the mark for noise, for a row that has it elsewhere."""
    return marked(AT_MOST if is_bound(row, flag) else "", numbers.count(row[column]))


def cost(row: AnyRow, column: str) -> str:
    return marked(mark(row, AT_MOST), numbers.count(row[column]))


def bare_ratio(row: AnyRow, column: str = "speedup") -> str:
    """Without the mark for noise, for a row that has it elsewhere."""
    return marked(ON_A_BOUND if is_bound(row) else "", numbers.ratio(row[column]))


def ratio(row: AnyRow, column: str = "speedup") -> str:
    return marked(mark(row), numbers.ratio(row[column]))


def any_noisy(rows: pd.DataFrame) -> bool:
    """Ignores upper bounds, which have marks of their own."""
    return bool((estimated(rows)["quality"] == "noisy").any())


def any_bound(rows: pd.DataFrame) -> bool:
    return bool(are_bounds(rows).any())


def explained(signs: Iterable[str]) -> str:
    """Sentences to end a caption with."""
    return "".join(f" {sign} marks {_MEANINGS[sign]}." for sign in signs)


def legend(rows: pd.DataFrame, signs: str = ON_A_BOUND) -> str:
    """Sentences to end a caption with. `signs` are the marks that the table gives upper bounds."""
    noisy = f" {numbers.NOISY} marks a noisy measurement." * any_noisy(rows)
    return noisy + explained(signs * any_bound(rows))


def left_out(rows: pd.DataFrame, noun: str) -> str:
    """A sentence to follow a finding that uses only the estimates among `rows`."""
    count = int(are_bounds(rows).sum())
    rest = "rests on an upper bound" if count == 1 else "rest on upper bounds"
    return f" This leaves out {numbers.plural(count, noun)} that {rest}." * bool(count)


VERDICT_MARKS = {"same": "=", "unclear": "?"}


def ratio_cell(row: AnyRow) -> str:
    """A speedup after the marks of its verdict and its quality."""
    marks = VERDICT_MARKS.get(row["verdict"], "") + mark(row)
    return marked(marks, numbers.ratio(row["speedup"]))
