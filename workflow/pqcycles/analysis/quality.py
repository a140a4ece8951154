"""How far a row can be trusted. Rows may be of a table or, as text, of its CSV file."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:  # the terminal starts without pandas
    import pandas as pd

AnyRow = Mapping[Any, Any]
_Row = TypeVar("_Row", bound=AnyRow)

IMPORTED = "imported"  # a quality
UPPER_BOUND = "upper_bound"
AS_GIVEN = "given cost"  # the statistic of a ratio that came without its costs


def is_bound(row: AnyRow, flag: str = UPPER_BOUND) -> bool:
    """Whether it is a cost of which no sample was quiet, or is derived from one."""
    return row.get(flag) in (True, "true")


def is_noisy(row: AnyRow) -> bool:
    """An upper bound is noisy too."""
    return bool(row.get("quality") == "noisy")


def estimates(rows: Iterable[_Row]) -> list[_Row]:
    """The rows that a ranking, a range or a mean may rest on."""
    return [row for row in rows if not is_bound(row)]


def are_bounds(rows: "pd.DataFrame") -> "pd.Series[bool]":
    return rows.reindex(columns=[UPPER_BOUND])[UPPER_BOUND].isin([True])


def estimated(rows: "pd.DataFrame") -> "pd.DataFrame":
    """As `estimates`, of a frame."""
    return rows[~are_bounds(rows)]


def inherited(rows: Iterable[AnyRow]) -> dict[str, Any]:
    """The `quality` and `upper_bound` of what is derived from `rows`."""
    sources = list(rows)
    qualities = {row["quality"] for row in sources}
    worst = next((quality for quality in ("noisy", IMPORTED) if quality in qualities), "ok")
    return {"quality": worst, UPPER_BOUND: any(map(is_bound, sources))}
