"""Which operations the figures single out."""

import pandas as pd

from pqcycles.model.yamlfile import read_mapping
from pqcycles.report.frames import unique
from pqcycles.report.view import View
from pqcycles.util.places import ROOT

_MOST_DISTRIBUTIONS = 6


def _featured(key: str, rows: pd.DataFrame) -> list[str]:
    timed = unique(rows["operation"])
    return [name for name in read_mapping(ROOT / "config" / "figures.yaml")[key] if name in timed]


def largest_first(rows: pd.DataFrame, column: str) -> list[str]:
    """The operations, in order of their largest value."""
    return unique(rows.sort_values(column, ascending=False, kind="stable")["operation"])


def per_polynomial(view: View) -> pd.DataFrame:
    """The main step's speedups, for the operations on one polynomial that several schemes have."""
    rows = view.main[view.main["operation"].isin(_featured("per_polynomial", view.main))]
    return rows[rows.groupby(["setting", "operation"])["scheme"].transform("nunique") > 1]


def distribution_operations(view: View, rows: pd.DataFrame) -> list[str]:
    """`rows` are the main step's speedups or, where nothing is compared, costs."""
    chosen = _featured("distributions", rows)
    if not chosen:
        measure = "speedup" if "speedup" in rows else "cost"
        typical = rows.groupby("operation", sort=False)[measure].median()
        ranked = list(typical.sort_values(ascending=False, kind="stable").index)
        picked = {ranked[0], ranked[len(ranked) // 2], ranked[-1]}
        chosen = [name for name in view.operations(rows) if name in picked]
    # A cost that varies by design does so in every variant.
    everywhere = view.costs.groupby(["case", "operation"])["varies"].transform("all")
    varying = unique(view.costs[everywhere]["operation"])
    chosen += [name for name in view.operations(rows) if name in varying]
    return list(dict.fromkeys(chosen))[:_MOST_DISTRIBUTIONS]
