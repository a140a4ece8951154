"""compilers.csv, and gap.csv: how much of a rewrite's speedup other flags alone would give."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.factors import Pairs, pairs_of_variants
from pqcycles.analysis.quality import inherited, is_bound
from pqcycles.analysis.rows import Row
from pqcycles.features.compilers.columns import table
from pqcycles.model.runfolder.records import RunRecord


def compiler_table(context: AnalysisContext) -> AnalysisResult:
    if context.tables["summary"]["compiler"].nunique() < 2:
        return AnalysisResult()
    return AnalysisResult({"compilers": table("compilers", context.compiler_speedups)})


def gap_table(context: AnalysisContext) -> AnalysisResult:
    code = {(entry.scheme, entry.variant): entry.implementation for entry in context.run.builds}
    rows = []
    for pairs in pairs_of_variants(context.tables["speedups"]):
        for baseline, through, variant in _named_speedups(context.run, pairs):
            scheme = pairs[baseline, variant]["scheme"]
            if code[scheme, baseline] == code[scheme, through] != code[scheme, variant]:
                rows.append(_split(pairs, baseline, through, variant))
    return AnalysisResult({"gap": table("gap", rows)} if rows else {})


def _named_speedups(run: RunRecord, pairs: Pairs) -> Iterator[tuple[str, str, str]]:
    """Each speedup that has a name, with the last variant that was timed between its two ends."""
    for variant, record in run.variants.items():
        for baseline in record.gain_over:
            order = run.study.variants
            if between := [v for v in order if (baseline, v) in pairs and (v, variant) in pairs]:
                yield baseline, between[-1], variant


def _split(pairs: Pairs, baseline: str, through: str, variant: str) -> Row:
    total, flags, rest = pairs[baseline, variant], pairs[baseline, through], pairs[through, variant]
    row = total | {"through": through} | inherited(total, flags, rest)
    row |= {"gap": total["speedup"], "by_flags": flags["speedup"], "remaining": rest["speedup"]}
    if is_bound(row):
        row["verdict"] = "unclear"
    if row["verdict"] != "faster":  # without a significant speedup, its shares would be only noise
        return row | dict.fromkeys(("ci_low", "ci_high"), np.nan)
    # The share is monotonic in each factor, so the corners of their intervals bound it.
    corners = product(*((factor["ci_low"], factor["ci_high"]) for factor in (flags, rest)))
    ends = [_saved(f, f * r) if f * r > 1 else np.nan for f, r in corners]
    return row | {
        "share_of_saving": _saved(flags["speedup"], total["speedup"]),
        "ci_low": np.min(ends),
        "ci_high": np.max(ends),
        "share_of_logarithm": np.log(flags["speedup"]) / np.log(total["speedup"]),
    }


def _saved(part: float, total: float) -> float:
    return (1 - 1 / part) / (1 - 1 / total)


TABLES = [gap_table, compiler_table]
