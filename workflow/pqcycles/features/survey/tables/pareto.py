"""Each scheme's cost against its bytes on the wire, and the Pareto front of the two."""

import math

import pandas as pd

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.frames import GROUP, in_groups, left_join
from pqcycles.analysis.leaks import with_fastest_none_found
from pqcycles.analysis.quality import IMPORTED, UPPER_BOUND, worst_quality
from pqcycles.features.survey.columns import table
from pqcycles.model.manifest import OPERATIONS

# A signing key is made once and used often. A KEM's key may serve one exchange only.
COUNTED = {
    str(kind): names[1:] if kind == "signature" else names for kind, names in OPERATIONS.items()
}
_BANDS = {0: "", 1: "1-2", 2: "1-2", 3: "3-4", 4: "3-4", 5: "5"}
_BUILD = ["scheme", "variant", "compiler"]
_COMPARABLE = ["machine", "unit", "kind"]
_RANGE = ["cost_low", "cost_high"]


def pareto_table(rows: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    wire = sizes[[*_BUILD, "wire_bytes"]].dropna()
    totals = left_join(_totals(rows), wire, _BUILD).dropna(subset="wire_bytes")
    fastest = in_groups(totals, [*_COMPARABLE, "scheme"], "cost").drop_duplicates(GROUP)
    fastest = with_fastest_none_found(fastest, totals, [*_COMPARABLE, "scheme"])
    points = in_groups(fastest, _COMPARABLE)
    points = points.assign(levels=_bands(points))
    return table("pareto", _with_front(points.sort_values([GROUP, "levels", "wire_bytes", "cost"])))


def _totals(rows: pd.DataFrame) -> pd.DataFrame:
    """One row per build that has all the counted operations, with the sum of their costs."""
    counted = [(kind, name, len(names)) for kind, names in COUNTED.items() for name in names]
    rows = in_groups(rows, ["machine", "unit", *_BUILD])
    parts = rows[rows["cost"] > 0].merge(pd.DataFrame(counted, columns=["kind", "operation", "n"]))
    builds = parts.groupby(GROUP)
    totals = builds.first()
    totals[["cost", *_RANGE]] = builds[["cost", *_RANGE]].sum()
    totals[UPPER_BOUND] = builds[UPPER_BOUND].any()
    totals["quality"] = builds["quality"].agg(worst_quality)
    totals["statistic"] = builds["statistic"].agg(combined_statistic)
    # The margin that replaces a missing interval decides the front, but is not shown.
    totals[["ci_low", "ci_high"]] = totals[_RANGE][totals["quality"] != IMPORTED]
    return totals[builds.size() == totals["n"]]


def _bands(points: pd.DataFrame) -> "pd.Series[str]":
    """A scheme without a level joins the lowest band. An imported scheme's level may only be
    unknown, and then its group is not divided into bands."""
    level = points["level"].astype(float).replace(0, math.nan)
    unknown = (level.isna() & (points["quality"] == IMPORTED)).groupby(points[GROUP])
    level = level.fillna(level.groupby(points[GROUP]).transform("min"))
    return level.mask(unknown.transform("any")).fillna(0).map(_BANDS)


def _with_front(points: pd.DataFrame) -> pd.DataFrame:
    """`points` are sorted by size within each band."""
    # Broken and classical schemes are shown for scale, and dominate no other.
    eligible = (points["standing"] != "broken") & (points["mathematics"] != "classical")
    band = [points[GROUP], points["levels"]]
    cheapest = points["cost_high"].where(eligible, math.inf).groupby(band).cummin()
    dominated = (
        cheapest.groupby([*band, points["wire_bytes"]]).transform("min") < points["cost_low"]
    )
    # Nothing can be shown to dominate an upper bound, but that does not put it on the front.
    return points.assign(eligible=eligible, on_front=eligible & ~dominated & ~points[UPPER_BOUND])
