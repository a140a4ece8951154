"""How far a row can be trusted. A row may come from a table or, as text, from its CSV file."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:  # the terminal starts without pandas
    import pandas as pd

AnyRow = Mapping[Any, Any]
_Row = TypeVar("_Row", bound=AnyRow)

IMPORTED = "imported"  # a quality
UPPER_BOUND = "upper_bound"
AS_GIVEN = "given cost"  # the statistic of a ratio that came without its costs
MIXED = "mixed"  # the statistic of what is derived from both medians and means


def is_bound(row: AnyRow, flag: str = UPPER_BOUND) -> bool:
    """Whether it is a cost with no quiet sample, or is derived from such a cost."""
    return row.get(flag) in (True, "true")


def is_noisy(row: AnyRow) -> bool:
    """An upper bound is noisy too."""
    return bool(row.get("quality") == "noisy")


def estimates(rows: Iterable[_Row]) -> list[_Row]:
    return [row for row in rows if not is_bound(row)]


def are_bounds(rows: "pd.DataFrame") -> "pd.Series[bool]":
    return rows.reindex(columns=[UPPER_BOUND])[UPPER_BOUND].isin([True])


def are_imported(rows: "pd.DataFrame") -> bool:
    return "quality" in rows and bool((rows["quality"] == IMPORTED).any())


def estimated(rows: "pd.DataFrame") -> "pd.DataFrame":
    """The rows that a ranking, a range or a mean may use."""
    return rows[~are_bounds(rows)]


def worst_quality(qualities: Iterable[str]) -> str:
    present = set(qualities)
    return next((quality for quality in ("noisy", IMPORTED) if quality in present), "ok")


def inherited(*rows: AnyRow) -> dict[str, Any]:
    """The `quality` and `upper_bound` of a value that is derived from these rows."""
    quality = worst_quality(row["quality"] for row in rows)
    return {"quality": quality, UPPER_BOUND: any(map(is_bound, rows))}
