"""How noisy numbers and upper bounds are marked, and the words that explain the marks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pqcycles.analysis.quality import UPPER_BOUND, AnyRow, are_bounds, estimated, is_bound, is_noisy
from pqcycles.model.manifest import END_TO_END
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

# The columns of any table that hold costs, each with the column that says whether it is a bound.
_COSTS = (
    dict.fromkeys(("q1", "median", "q3", "mean", "p90", "p99", "stq2"), UPPER_BOUND)
    | dict.fromkeys(
        ("median_ns", "cost", "cycles", "from_bytes", "load", "with_loaded_key"), UPPER_BOUND
    )
    | {
        f"{name}_{o}": f"{o}_{UPPER_BOUND}"
        for name in ("median", "mean", "cost")
        for o in ("o2", "o3")
    }
    | {
        f"{name}{suffix}": f"{name}_{UPPER_BOUND}"
        for name in END_TO_END
        for suffix in ("", "_mean", "_median")
    }
    | {f"{s}_cost": f"{s}_{UPPER_BOUND}" for s in ("client", "server", "baseline", "other")}
)
_RATIOS = dict.fromkeys(
    (
        *("speedup", "cliffs_delta", "gap", "by_flags", "remaining", "ratio", "value"),
        *("keygen_plus_decaps_over_encaps", "decaps_over_encaps"),
    ),
    UPPER_BOUND,
) | {f"{side}_per_second": f"{side}_{UPPER_BOUND}" for side in ("client", "server")}


def bound_mark(row: AnyRow, column: str) -> str:
    """The sign for a cell that is an upper bound or is derived from one, in any table."""
    if column == "mean" and "instructions" in row:  # noise cannot change an instruction count
        return ""
    for columns, sign in ((_COSTS, AT_MOST), (_RATIOS, ON_A_BOUND)):
        if column in columns and is_bound(row, columns[column]):
            return sign
    return ""


def marked(sign: str, text: str) -> str:
    return f"{sign}{_SPACE}{text}" if sign and text not in ("", numbers.NONE) else text


def leak_mark(row: AnyRow) -> str:
    return LEAKS * (row.get("constant_time") == "leak")


def mark(row: AnyRow) -> str:
    """The sign for a ratio, or for a whole row."""
    return ON_A_BOUND if is_bound(row) else numbers.NOISY * is_noisy(row)


def bare_cost(row: AnyRow, column: str) -> str:
    """Without the mark for noise, for a row that has it elsewhere."""
    return marked(bound_mark(row, column), numbers.count(row[column]))


def cost(row: AnyRow, column: str) -> str:
    sign = bound_mark(row, column) or numbers.NOISY * is_noisy(row)
    return marked(sign, numbers.count(row[column]))


def bare_ratio(row: AnyRow, column: str = "speedup") -> str:
    """Without the mark for noise, for a row that has it elsewhere."""
    return marked(ON_A_BOUND * is_bound(row), numbers.ratio(row[column]))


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
    return f"{marks}{' ' * bool(marks)}{numbers.ratio(row['speedup'])}"
