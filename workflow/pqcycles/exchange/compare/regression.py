"""Whether the other side costs more than the baseline by over a given share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import is_noisy

REGRESSED, UNCLEAR, WITHIN = "regressed", "unclear", "within"
_ROUNDING = 1e-9  # so that exactly the limit is within it


@dataclass(frozen=True)
class Check:
    limit: float
    fail_unclear: bool = False

    def outcome(self, row: Row) -> str:
        """By the interval where there is one, and else by the ratio itself."""
        least_ratio = 1 / (1 + self.limit) - _ROUNDING
        if math.isnan(row["ci_low"]):
            if is_noisy(row):
                return UNCLEAR
            return REGRESSED if row["ratio"] < least_ratio else WITHIN
        if row["ci_high"] < least_ratio:
            return REGRESSED
        return WITHIN if row["ci_low"] >= least_ratio else UNCLEAR

    def failing(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if row["check"] in (REGRESSED, *[UNCLEAR] * self.fail_unclear)]
