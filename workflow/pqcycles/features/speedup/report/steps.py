"""How the total speedup divides among the steps from one variant to the next."""

from math import log, nan
from statistics import geometric_mean
from typing import NamedTuple

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.quality import estimated
from pqcycles.report.frames import by, end_to_end, first, outermost, where
from pqcycles.report.view import View

LEAST_GAIN = 1.1  # that a finding calls a gain


class Link(NamedTuple):
    variant: str
    gain: str
    factor: float  # the geometric mean over the outermost operations
    share: float  # of the logarithm of the total
    # The geometric mean over the schemes, for each operation, largest first.
    clear: "pd.Series[float]"
    unclear: "pd.Series[float]"  # those that seem to gain, though no scheme does so clearly


class Chain(NamedTuple):
    baseline: str
    variant: str
    total: float
    steps: list[Link]
    has_shares: bool
    is_end_to_end: bool
    totals: pd.DataFrame  # upper bounds too


def chain_of(view: View, factors: pd.DataFrame) -> Chain | None:
    """`factors` are one setting's. It uses the operations that have an estimate for every step,
    and there is none unless all schemes take the same steps."""
    known = estimated(factors)
    counts = known.groupby(["scheme", "operation"])["factor"].transform("size")
    known = known[counts == factors["factor"].nunique()]
    if known.empty or where(factors, factor=TOTAL)["baseline"].nunique() != 1:
        return None
    totals = where(outermost(known), factor=TOTAL)
    total, has_shares = geometric_mean(totals["speedup"]), (totals["verdict"] == "faster").all()

    def link(rows: pd.DataFrame) -> Link:
        baseline, variant = first(rows, "baseline"), first(rows, "variant")
        gain = view.run.variants[variant].gain_over.get(baseline, "")
        factor = geometric_mean(outermost(rows)["speedup"])
        means = rows.groupby("operation", sort=False)["speedup"].agg(geometric_mean)
        means = means.sort_values(ascending=False, kind="stable")
        doubtful = (means >= LEAST_GAIN) & ~means.index.isin(
            where(rows, verdict="faster")["operation"]
        )
        share = log(factor) / log(total) if has_shares else nan
        return Link(variant, gain, factor, share, means[~doubtful], means[doubtful])

    return Chain(
        first(totals, "baseline"),
        first(totals, "variant"),
        total,
        [link(rows) for _, rows in by(known[known["factor"] != TOTAL], "factor")],
        bool(has_shares),
        not end_to_end(known).empty,
        where(outermost(factors), factor=TOTAL),
    )
