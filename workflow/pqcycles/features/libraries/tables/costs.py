"""Ranks the libraries at each operation, and works out when keeping a key pays."""

import math
from collections.abc import Iterator, Mapping
from operator import itemgetter

import pandas as pd

from pqcycles.analysis.breadth import compares_libraries
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import estimates, inherited, is_bound
from pqcycles.analysis.ratios import as_columns, estimate_in
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.libraries.columns import table
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.model.variant import CONTROL
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util.grouping import grouped

_CASE = ("machine", "scheme", "compiler")
Pairs = Mapping[tuple[str, str], Row]  # one operation's speedups, by baseline and variant


def cost_tables(context: AnalysisContext) -> AnalysisResult:
    summary = context.tables["summary"]
    costs = [
        row | as_columns(estimate_in(row, "cost", "cost_"), "cost")
        for row in each_row(summary[summary["variant"] != CONTROL])
    ]
    ranks = _ranks(costs, context.tables["speedups"]) if compares_libraries(context.run) else []
    return AnalysisResult(
        {"libraries": table("libraries", ranks), "loaded_keys": table("loaded_keys", _keys(costs))}
    )


def _ranks(costs: list[Row], speedups: pd.DataFrame) -> Iterator[Row]:
    """A rank is one more than the number of builds that a paired test found faster."""
    compared = grouped(each_row(speedups), itemgetter(*_CASE, "operation"))
    for key, rows in grouped(costs, itemgetter(*_CASE, "operation")).items():
        pairs = {(row["baseline"], row["variant"]): row for row in compared.get(key, [])}
        known = sorted(estimates(rows), key=lambda row: row["cost"])
        for row in known:
            cheaper = (other for other in known if other["cost"] < row["cost"])
            rank = 1 + sum(_is_faster(pairs, other["variant"], row["variant"]) for other in cheaper)
            yield row | {"rank": rank, "relative": row["cost"] / known[0]["cost"]}
        yield from filter(is_bound, rows)


def _is_faster(pairs: Pairs, one: str, other: str) -> bool:
    if pair := pairs.get((other, one)):
        return bool(pair["verdict"] == "faster")
    return bool(pairs.get((one, other), {}).get("verdict") == "slower")


def _keys(costs: list[Row]) -> Iterator[Row]:
    for rows in grouped(costs, itemgetter(*_CASE, "variant")).values():
        timed = {row["operation"]: row for row in rows}
        for name, row in timed.items():
            if name in WITH_LOADED_KEY and timed.keys() >= set(WITH_LOADED_KEY[name]):
                load, kept = (timed[other] for other in WITH_LOADED_KEY[name])
                shown = {"from_bytes": row, "load": load, "with_loaded_key": kept}
                trust = inherited(*shown.values())
                uses = pays_from(*(estimate_in(own, "cost") for own in shown.values()))
                yield (
                    row
                    | {column: own["cost"] for column, own in shown.items()}
                    | trust
                    | {"pays_from": math.nan if is_bound(trust) else uses}
                )


def pays_from(from_bytes: Estimate, load: Estimate, kept: Estimate) -> float:
    """The fewest uses at which one loaded key is cheaper, even at the least favourable end of
    every interval. NaN if a call with a loaded key is not clearly cheaper."""
    saving = from_bytes.low - kept.high
    if not saving > SAME_WITHIN * from_bytes.value:
        return math.nan
    # One use is a call from bytes by another route, so nothing is kept before the second.
    return max(2, math.floor(load.high / saving) + 1)
