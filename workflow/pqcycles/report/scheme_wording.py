"""Cells and captions for tables and figures that have a row for each scheme."""

from collections.abc import Iterable, Sequence

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import IMPORTED, is_bound
from pqcycles.analysis.summary_rows import MARGIN_WITHOUT_INTERVAL
from pqcycles.report import caveats
from pqcycles.util import numbers

VARIES = "*"
NO_INTERVALS = (
    f"There are no intervals, so two costs within about {2 * MARGIN_WITHOUT_INTERVAL:.0%} of each "
    "other are not put in order."
)


def are_imported(rows: Iterable[Row]) -> bool:
    return any(row.get("quality") == IMPORTED for row in rows)


def ranks(rows: Sequence[Row]) -> str:
    why = f". {NO_INTERVALS}" if are_imported(rows) else ": the 95% intervals overlap."
    return f"A range of ranks is a tie{why}" + " An upper bound has no rank." * any(
        map(is_bound, rows)
    )


def place(best: float, worst: float) -> str:
    if not best > 0:
        return numbers.NONE
    return f"{best:.0f}" if best == worst else f"{best:.0f}\N{EN DASH}{worst:.0f}"


def rank(row: Row) -> str:
    return place(row["rank"], row["worst_rank"])


def mean_rank(row: Row) -> str:
    return place(row["mean_rank"], row["mean_worst_rank"])


def whole(value: float | None) -> str:
    return f"{value:,.0f}" if value is not None and value >= 0 else numbers.NONE


def marked_scheme(row: Row) -> str:
    marks = caveats.mark(row) + VARIES * bool(row.get("varies"))
    return f"{row['scheme']}\N{NO-BREAK SPACE}{marks}" if marks else str(row["scheme"])


def marks_legend(rows: Iterable[Row], signs: str = caveats.AT_MOST + caveats.ON_A_BOUND) -> str:
    shown = list(rows)
    varies = f" {VARIES} The cost varies by design, so read the mean too."
    legend = caveats.legend(shown, signs)
    return legend + varies * any(row.get("varies") for row in shown)


def with_caveat(row: Row) -> str:
    """A scheme's name, and what nobody should quote it without."""
    words = [row["standing"]] * (row["standing"] in ("broken", "withdrawn"))
    words += ["classical"] * (row["mathematics"] == "classical")
    return str(row["scheme"]) + (f" ({', '.join(words)})" if words else "")
