"""A whole comparison, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.exchange.compare.across import across_schemes
from pqcycles.exchange.compare.columns import table
from pqcycles.exchange.compare.ratios import Terms, ratios_of
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.sides import Side


@dataclass(frozen=True)
class Compared:
    ratios: list[Row]
    across: list[Row]  # the rows of comparison.csv
    tables: dict[str, pd.DataFrame]
    broken: list[str]
    check: Check | None

    @property
    def failed(self) -> bool:
        return bool(self.check and (self.broken or self.check.failing(self.ratios)))


def compared(pairs: Sequence[tuple[Side, Side]], terms: Terms, check: Check | None) -> Compared:
    found = ratios_of(pairs, terms)
    rows = [row | {"check": check.outcome(row) if check else ""} for row in found.rows]
    across = across_schemes(rows)
    notices = [*(("warning", text) for text in found.broken), *found.notices]
    tables = {
        "comparison": table("comparison", across),
        "ratios": table("ratios", rows),
        "notices": table(
            "notices", ({"level": level, "topic": "compare", "text": t} for level, t in notices)
        ),
    }
    return Compared(rows, across, tables, found.broken, check)
