"""Rows of claims.csv in words, for the paper, the terminal and the artifact appendix."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.results import table_rows
from pqcycles.stats.significance import NEAR
from pqcycles.util import numbers

Row = Mapping[Any, Any]  # of the table, or of its file
_VERBS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "unclear": ("is unclear", "are unclear"),
}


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
    text, source = str(claim["statement"]), claim["published"]
    return f"{text} ({source})" if source else text


def tally(claims: Sequence[Row]) -> str:
    counts = Counter(claim["verdict"] for claim in claims)
    return numbers.listed(
        f"{counts[name]} {verbs[counts[name] > 1]}"
        for name, verbs in _VERBS.items()
        if counts[name]
    )


def _number(claim: Row, key: str) -> float:
    """NaN if it is empty, or if the table is from a release without that column."""
    return math.nan if claim.get(key) in (None, "") else float(claim[key])


def furthest(claim: Row) -> str:
    off = _number(claim, "furthest")
    return f"{off:+.0%}" if abs(off) >= 0.01 else f"{off:+.1%}" if abs(off) > 0 else ""


def closeness(claims: Sequence[Row]) -> str:
    """How nearly the published ones among `claims` hold, over all of their cases."""
    published = [claim for claim in claims if claim["published"] and _number(claim, "judged") > 0]
    if not published:
        return ""
    judged, near = (
        sum(int(_number(claim, key)) for claim in published) for key in ("judged", "near")
    )
    text = (
        f"Of {judged} figures with a published range, {near} lie in it or within {NEAR:.0%} of it"
    )
    if directed := [claim for claim in published if _number(claim, "same_direction") >= 0]:
        agreeing, among = (
            sum(int(_number(c, key)) for c in directed) for key in ("same_direction", "judged")
        )
        text += f". Where a claim says which side is ahead, we agree in {agreeing} of {among}"
    return f"{text}."
