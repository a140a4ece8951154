"""Cells and captions for tables and figures that have one row per scheme."""

import pandas as pd

from pqcycles.analysis.leaks import LEAK, VERDICT, with_fastest_none_found
from pqcycles.analysis.quality import MIXED, are_imported
from pqcycles.analysis.rows import Row, each_row
from pqcycles.analysis.summary_rows import MARGIN_WITHOUT_INTERVAL
from pqcycles.model.manifest import NOT_PURSUED
from pqcycles.report import caveats
from pqcycles.report.frames import having
from pqcycles.util import numbers
from pqcycles.wording.labels import Name, label

VARIES = "*"
NO_INTERVALS = (
    f"There are no intervals, so two costs within about {2 * MARGIN_WITHOUT_INTERVAL:.0%} of each "
    "other are not put in order."
)


def ranks(rows: pd.DataFrame) -> str:
    why = f". {NO_INTERVALS}" if are_imported(rows) else ": the 95% intervals overlap."
    unranked = " An upper bound has no rank." * caveats.any_bound(rows)
    return f"A range of ranks is a tie{why}{unranked}"


def place(best: float, worst: float) -> str:
    if not best > 0:
        return numbers.NONE
    return f"{best:.0f}" if best == worst else f"{best:.0f}\N{EN DASH}{worst:.0f}"


def rank(row: Row) -> str:
    return place(row["rank"], row["worst_rank"])


def rank_by(statistic: str, row: Row) -> str:
    return place(row[f"{statistic}_rank"], row[f"{statistic}_worst_rank"])


whole_number = numbers.whole


def marked_scheme(row: Row) -> Name:
    marks = caveats.mark(row) + (VARIES if row.get("varies") else "")
    name = label(row["scheme"]).followed_by(caveats.leak_mark(row))
    return name.followed_by(f"\N{NO-BREAK SPACE}{marks}") if marks else name


def marks_legend(rows: pd.DataFrame, signs: str = caveats.AT_MOST + caveats.ON_A_BOUND) -> str:
    varying = having(rows, "varies") if "varies" in rows else rows.head(0)
    by_mean = not varying.empty and varying["statistic"].isin(["mean", MIXED]).all()
    note = f" {VARIES} The cost varies by design, so {'its mean counts' if by_mean else 'read the mean too'}."
    return caveats.legend(rows, signs) + note * (not varying.empty) + leak_legend(rows)


def leak_legend(rows: pd.DataFrame) -> str:
    """Sentences to end a caption or finding with. `rows` are costs, of which the last operation's
    fastest build with none found is named for each scheme that has a leak."""
    if VERDICT not in rows or (leaking := rows[rows[VERDICT] == LEAK]).empty:
        return ""
    if "none_found_variant" not in rows:
        keys = [key for key in ("machine", "scheme", "operation") if key in rows]
        leaking = with_fastest_none_found(leaking, rows, keys)
    others = [
        f"{row['scheme']} {row['none_found_variant']} with {row['none_found_compiler']}"
        if isinstance(row["none_found_variant"], str)
        else f"no build of {row['scheme']}"
        for row in each_row(leaking.drop_duplicates("scheme", keep="last"))
    ]
    return (
        f" A build marked{caveats.LEAKS} has a confirmed timing leak. The fastest with none found: "
        f"{numbers.listed(others, most=8)}."
    )


def with_caveat(row: Row) -> Name:
    """A scheme's name, with a note if it is broken, not pursued or classical, or its build leaks."""
    caveat = {
        row["standing"]: row["standing"] in ("broken", *NOT_PURSUED),
        "classical": row["mathematics"] == "classical",
        "leaks": caveats.leak_mark(row),
    }
    words = ", ".join(word for word, applies in caveat.items() if applies)
    return label(row["scheme"]).followed_by(f" ({words})" if words else "")
