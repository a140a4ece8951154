"""Each scheme's cost against its bytes on the wire, and which schemes no other beats at both."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import IMPORTED, inherited, is_bound
from pqcycles.analysis.summary_rows import bounds, grouped_rows, key_of, leading_statistic, records
from pqcycles.features.survey.columns import table
from pqcycles.model.manifest import OPERATIONS

# A signing key is made once and used often. A KEM's key may serve one exchange only.
COUNTED = {
    str(kind): names[1:] if kind == "signature" else names for kind, names in OPERATIONS.items()
}
_BANDS = {1: "1-2", 2: "1-2", 3: "3-4", 4: "3-4", 5: "5"}
_BUILD = ("scheme", "variant", "compiler")


def pareto_table(rows: Sequence[Row], sizes: pd.DataFrame | None) -> pd.DataFrame:
    wire = {
        key_of(row, _BUILD): row["wire_bytes"]
        for row in ([] if sizes is None else records(sizes))
        if "wire_bytes" in row
    }
    totals = [
        total | {"wire_bytes": wire[key]}
        for total in _totals(rows)
        if (key := key_of(total, _BUILD)) in wire
    ]
    points: list[Row] = []
    for field in grouped_rows(totals, "machine", "unit", "kind").values():
        best = [min(b, key=lambda row: row["cost"]) for b in grouped_rows(field, "scheme").values()]
        lowest = min((_BANDS[row["level"]] for row in best if row["level"]), default="")
        banded = [row | {"levels": _BANDS.get(row["level"], lowest)} for row in best]
        if any(row["quality"] == IMPORTED and not row["level"] for row in best):
            banded = [row | {"levels": ""} for row in best]  # an unknown level is not a low one
        for _, rivals in sorted(grouped_rows(banded, "levels").items()):
            points += _with_front(rivals)
    return table("pareto", points)


def _totals(rows: Sequence[Row]) -> Iterator[Row]:
    for build in grouped_rows(rows, "machine", "unit", *_BUILD).values():
        counted = COUNTED.get(build[0]["kind"], ())
        statistic = leading_statistic(build)
        parts = [row for row in build if row["operation"] in counted and row[statistic] > 0]
        if parts and len(parts) == len(counted):
            low, high = map(sum, zip(*(bounds(row, statistic) for row in parts), strict=True))
            trust = inherited(parts)
            # The margin that stands in for a missing interval decides the front, and is not shown.
            interval = {} if trust["quality"] == IMPORTED else {"ci_low": low, "ci_high": high}
            cost = sum(row[statistic] for row in parts)
            yield parts[0] | interval | trust | {"cost": cost, "low": low, "high": high}


def _is_eligible(row: Row) -> bool:
    """What does not resist a quantum computer is there for scale, and beats nothing."""
    return bool(row["standing"] != "broken" and row["mathematics"] != "classical")


def _with_front(rivals: Sequence[Row]) -> Iterator[Row]:
    eligible = list(filter(_is_eligible, rivals))
    for row in sorted(rivals, key=lambda row: (row["wire_bytes"], row["cost"])):
        beaten = any(
            other["wire_bytes"] <= row["wire_bytes"] and other["high"] < row["low"]
            for other in eligible
        )
        # Nothing can be shown to beat an upper bound, which earns it no place.
        on_front = _is_eligible(row) and not beaten and not is_bound(row)
        yield row | {"eligible": _is_eligible(row), "on_front": on_front}
