"""A complete comparison, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.rows import Row, each_row
from pqcycles.exchange.compare.across import across_schemes
from pqcycles.exchange.compare.ratios import TOPIC, Remarks, Terms, ratios_of
from pqcycles.exchange.compare.regression import Check
from pqcycles.exchange.compare.sides import Side
from pqcycles.report.document import Table


@dataclass(frozen=True)
class Compared:
    tables: dict[str, pd.DataFrame]
    broken: list[str]
    check: Check | None
    summary: str = ""  # in place of the usual headline
    details: Sequence[Table] = ()

    @property
    def failed(self) -> bool:
        outcomes = self.tables["ratios"]["check"]
        return bool(self.check and (self.broken or any(map(self.check.fails, outcomes))))

    @property
    def ratios(self) -> list[Row]:
        return each_row(self.tables["ratios"])

    @property
    def across(self) -> list[Row]:
        return each_row(self.tables["comparison"])


def compared(pairs: Sequence[tuple[Side, Side]], terms: Terms, check: Check | None) -> Compared:
    ratios, found = ratios_of(pairs, terms)
    ratios["check"] = [check.outcome(row) for row in each_row(ratios)] if check else ""
    return Compared(tables_of(ratios, found), found.broken, check)


def tables_of(ratios: pd.DataFrame, found: Remarks) -> dict[str, pd.DataFrame]:
    notices = [("warning", text) for text in found.broken]
    notices += [(own.level, own.text(stored=False)) for own in found.notices]
    return {
        "comparison": across_schemes(ratios),
        "ratios": ratios,
        "notices": table("notices", ((level, TOPIC, text) for level, text in notices)),
    }
