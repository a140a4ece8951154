"""Rows of claims.csv in words, for the paper, the terminal and the artifact appendix."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.results import table_rows
from pqcycles.util import numbers

Row = Mapping[Any, Any]  # of the table, or of its file
_VERBS = {"holds": ("holds", "hold"), "fails": ("fails", "fail"), "unclear": ("is", "are")}


def claim_rows(folder: RunFolder) -> Sequence[Row]:
    return table_rows(folder, "claims") if folder.record().claims else []


def measured(claim: Row) -> str:
    """The lowest and highest ratio among its cases, and the range of their intervals."""
    lowest, highest, low, high = (
        float(claim[key] or "nan") for key in ("lowest", "highest", "ci_low", "ci_high")
    )
    values = " to ".join(dict.fromkeys(map(numbers.ratio, (lowest, highest))))
    return f"{values} {numbers.ratio_interval(lowest, low, high)}".strip()


def stated(claim: Row) -> str:
    return str(claim["statement"]) + f" ({claim['published']})" * bool(claim["published"])


def tally(claims: Sequence[Row]) -> str:
    counts = Counter(claim["verdict"] for claim in claims)
    return numbers.listed(
        f"{counts[name]} {verbs[counts[name] > 1]}" + " unclear" * (name == "unclear")
        for name, verbs in _VERBS.items()
        if counts[name]
    )
