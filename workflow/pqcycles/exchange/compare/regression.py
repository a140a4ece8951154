"""Whether the other side costs more than the baseline by more than a given share."""

import math
from dataclasses import dataclass

from pqcycles.analysis.quality import is_noisy
from pqcycles.analysis.rows import Row

REGRESSED, UNCLEAR, WITHIN = "regressed", "unclear", "within"
_ROUNDING = 1e-9  # so that exactly the limit is within it


@dataclass(frozen=True)
class Check:
    limit: float
    fail_unclear: bool = False

    def outcome(self, row: Row) -> str:
        """Judges by the interval if there is one, and otherwise by the ratio itself."""
        least_ratio = 1 / (1 + self.limit) - _ROUNDING
        if math.isnan(row["ci_low"]):
            if is_noisy(row):
                return UNCLEAR
            return REGRESSED if row["ratio"] < least_ratio else WITHIN
        if row["ci_high"] < least_ratio:
            return REGRESSED
        return WITHIN if row["ci_low"] >= least_ratio else UNCLEAR

    def fails(self, outcome: str) -> bool:
        return outcome == REGRESSED or (outcome == UNCLEAR and self.fail_unclear)
