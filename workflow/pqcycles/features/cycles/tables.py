"""Arranges summary.csv and speedups.csv with one row per build."""

import math
from collections.abc import Iterator, Mapping
from operator import itemgetter

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.quality import estimates, is_bound
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.cycles.columns import table
from pqcycles.model.manifest import END_TO_END
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.model.variant import CONTROL
from pqcycles.util.grouping import grouped

Pairs = Mapping[tuple[str, str, str], Row]  # speedups by operation, baseline and variant
_case = itemgetter("machine", "scheme", "compiler")


def cycle_table(context: AnalysisContext) -> AnalysisResult:
    run, summary = context.run, context.tables["summary"]
    timed = summary[summary["operation"].isin(END_TO_END) & (summary["variant"] != CONTROL)]
    compared = grouped(each_row(context.tables["speedups"]), _case)
    rows: list[Row] = []
    for case, own in grouped(each_row(timed), _case).items():
        pairs = {(r["operation"], r["baseline"], r["variant"]): r for r in compared.get(case, [])}
        rows += _rows(run, own, pairs)
    return AnalysisResult({"cycles": table("cycles", rows)})


def _baseline(run: RunRecord, scheme: str, variants: list[str]) -> str:
    """The first variant, unless the last is other code that names what it is to be compared with."""
    code = {entry.variant: entry.implementation for entry in run.builds if entry.scheme == scheme}
    is_rewritten = code.get(variants[0]) != code.get(variants[-1])
    named = run.variants[variants[-1]].gain_over if is_rewritten else {}
    return next((name for name in variants if name in named), variants[0])


def _rows(run: RunRecord, costs: list[Row], pairs: Pairs) -> Iterator[Row]:
    builds = grouped(costs, lambda row: row["variant"])
    variants = [name for name in run.study.variants if name in builds]
    baseline = _baseline(run, costs[0]["scheme"], variants)
    rivals = grouped(costs, lambda row: row["operation"])
    for variant in variants:
        statistic = combined_statistic(row["statistic"] for row in builds[variant])
        line = builds[variant][0] | {"baseline_variant": baseline, "statistic": statistic}
        for row in builds[variant]:
            values = {
                "": row["cost"],
                "_speedup": _speedup(pairs, row, baseline) if len(variants) > 1 else math.nan,
                "_mean": row["mean"] if row["varies"] is True else math.nan,
                "_median": row["median"] if row["varies"] is True else math.nan,
                "_statistic": row["statistic"],
                "_best": _is_best(pairs, row, rivals[row["operation"]]),
                "_quality": row["quality"],
                "_upper_bound": is_bound(row),
            }
            line |= {row["operation"] + suffix: value for suffix, value in values.items()}
        yield line


def _speedup(pairs: Pairs, row: Row, baseline: str) -> float:
    """NaN if it would rest on an upper bound."""
    operation, variant = row["operation"], row["variant"]
    if pair := pairs.get((operation, baseline, variant)):
        return math.nan if is_bound(pair) else float(pair["speedup"])
    if pair := pairs.get((operation, variant, baseline)):
        return (
            1 / float(pair["speedup"]) if pair["speedup"] > 0 and not is_bound(pair) else math.nan
        )
    return 1 if variant == baseline and not is_bound(row) else math.nan


def _is_best(pairs: Pairs, row: Row, rivals: list[Row]) -> bool:
    """The cheapest, or not clearly slower than that. An upper bound leaves the question open."""
    if len(rivals) < 2 or len(estimates(rivals)) < len(rivals):
        return False
    operation, variant = row["operation"], row["variant"]
    best = min(rivals, key=lambda other: other["cost"])["variant"]
    pair = pairs.get((operation, best, variant)) or pairs.get((operation, variant, best)) or {}
    is_tied = pair.get("verdict") in ("same", "unclear") and pair.get("quality") != "imported"
    return bool(variant == best or is_tied)


TABLES = [cycle_table]
