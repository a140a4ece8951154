"""How much of the gain of rewritten code the original has for other flags alone."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import inherited, is_bound
from pqcycles.analysis.summary_rows import grouped_rows, records
from pqcycles.features.compilers.columns import table

_PLACE = ("machine", "scheme", "operation", "compiler")
_Pairs = Mapping[tuple[str, str], Row]


def gap_table(context: AnalysisContext) -> AnalysisResult:
    code = {(entry.scheme, entry.variant): entry.implementation for entry in context.run.builds}
    rows = []
    for (_, scheme, *_), own in grouped_rows(records(context.tables["speedups"]), *_PLACE).items():
        pairs = {(row["baseline"], row["variant"]): row for row in own}
        for baseline, through, variant in _detours(context, pairs):
            if code[scheme, baseline] == code[scheme, through] != code[scheme, variant]:
                rows.append(_split(pairs, baseline, through, variant))
    return AnalysisResult({"gap": table("gap", rows)} if rows else {})


def _detours(context: AnalysisContext, pairs: _Pairs) -> Iterator[tuple[str, str, str]]:
    """Each gain that has a name, with the last variant that was timed between its two ends."""
    order = context.run.study.variants
    for variant, record in context.run.variants.items():
        for baseline in record.gain_over:
            between = [v for v in order if (baseline, v) in pairs and (v, variant) in pairs]
            if between:
                yield baseline, between[-1], variant


def _split(pairs: _Pairs, baseline: str, through: str, variant: str) -> Row:
    whole, flags, rest = pairs[baseline, variant], pairs[baseline, through], pairs[through, variant]
    row = whole | {"through": through} | inherited([whole, flags, rest])
    row |= {"gap": whole["speedup"], "by_flags": flags["speedup"], "remaining": rest["speedup"]}
    if is_bound(row):
        row["verdict"] = "unclear"
    if row["verdict"] != "faster":  # a share of a gain that is not there would be noise
        return row | dict.fromkeys(("ci_low", "ci_high"), np.nan)
    # The share is monotonic in each factor, so the corners of their intervals bound it.
    corners = list(
        product(*((r.get("ci_low", np.nan), r.get("ci_high", np.nan)) for r in (flags, rest)))
    )
    ends = [_saved(f, f * r) if f * r > 1 else np.nan for f, r in corners]
    return row | {
        "share_of_saving": _saved(flags["speedup"], whole["speedup"]),
        "ci_low": np.min(ends),
        "ci_high": np.max(ends),
        "share_of_logarithm": np.log(flags["speedup"]) / np.log(whole["speedup"]),
    }


def _saved(part: float, whole: float) -> float:
    return (1 - 1 / part) / (1 - 1 / whole)
