"""Judges a study's claims by the intervals in the other tables."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal

import pandas as pd

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.cost import combined_statistic, estimate_of, shared_statistic
from pqcycles.analysis.frames import matched
from pqcycles.analysis.quality import UPPER_BOUND, estimated, inherited, is_bound, is_noisy
from pqcycles.analysis.ratios import as_columns, worst_case_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.claims.columns import table
from pqcycles.features.claims.keys import QUANTITIES, SPEEDUP
from pqcycles.model.names import folded
from pqcycles.model.runfolder.records import ClaimRecord, Method
from pqcycles.model.variant import CONTROL
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import NEAR
from pqcycles.util.grouping import grouped

Verdict = Literal["holds", "fails", "unclear"]

# A shared core slows two builds differently, by more than their intervals show.
NOISY_MARGIN = 0.2
_OF_TIMINGS = ("speedups", "balance")
_WORST_FIRST: tuple[Verdict, ...] = ("fails", "unclear", "holds")


def noisy_margin(claim: ClaimRecord, method: Method) -> float:
    """Timings need no margin if their intervals allow for noise."""
    quantity = QUANTITIES.get(claim.quantity)
    of_timings = quantity is not None and quantity.table in _OF_TIMINGS
    return 0 if of_timings and method.rules.covers_noise else NOISY_MARGIN


def verdict(
    claim: ClaimRecord, measured: Estimate, *, noisy: bool, margin: float = NOISY_MARGIN
) -> tuple[Verdict, str]:
    """The verdict and its reason. The reason is empty if the claim holds."""
    if not math.isfinite(measured.low + measured.high):
        return "unclear", "no interval"
    least = -math.inf if claim.low is None else claim.low
    most = math.inf if claim.high is None else claim.high
    widening = 1 + margin if noisy else 1
    low, high = measured.low / widening, measured.high * widening
    if least <= low and high <= most:
        return "holds", ""
    if high < least or low > most:
        return "fails", "too low" if high < least else "too high"
    return "unclear", "too noisy" if noisy else "borderline"


def outside_by(claim: ClaimRecord, value: float) -> float:
    """The distance from the claim's range, as a share of its nearer end. It is negative below."""
    if claim.low and value < claim.low:
        return value / claim.low - 1
    return value / claim.high - 1 if claim.high and value > claim.high else 0


def _degree(claim: ClaimRecord, cases: pd.DataFrame) -> Row:
    """How nearly a claim holds. Only a range on one side of 1 has a direction."""
    judged = cases.dropna(subset="outside_by")
    off, above = judged["outside_by"].astype(float), judged["value"].astype(float) > 1
    agreeing = math.nan
    if (claim.low or 0) >= 1:
        agreeing = above.sum()
    elif claim.high is not None and claim.high <= 1:
        agreeing = (~above).sum()
    return {
        "judged": len(judged),
        "near": int((off.abs() <= NEAR).sum()),
        "same_direction": agreeing,
        "furthest": max(off, key=abs, default=math.nan),
    }


def claim_tables(context: AnalysisContext) -> AnalysisResult:
    if not context.run.claims:
        return AnalysisResult()
    claims, cases = [], []
    for number, claim in enumerate(context.run.claims, start=1):
        own = [case | {"claim": number} for case in _cases(claim, context)]
        rows = table("claim_cases", own)
        claims.append({"claim": number} | dict(claim) | _overall(rows) | _degree(claim, rows))
        cases += own
    tables = {"claims": table("claims", claims), "claim_cases": table("claim_cases", cases)}
    return AnalysisResult(tables)


def _cases(claim: ClaimRecord, context: AnalysisContext) -> Iterator[Row]:
    """A missing measurement is a case too. Otherwise a failed build would help a claim to hold."""
    planned = claim.compilers or context.run.study.compilers
    compilers = [context.compilers.get(name, name) for name in planned]
    offered = {scheme.name: scheme.operations for scheme in context.run.schemes}
    margin = noisy_margin(claim, context.run.method)
    by_scheme = grouped(
        (
            (row, measured)
            for row, measured in _measured(claim, context.tables)
            if row["compiler"] in compilers
            and (not claim.operations or row.get("operation") in claim.operations)
            and all(_equal(row.get(key), value) for key, value in claim.where.items())
        ),
        lambda case: case[0]["scheme"],
    )
    others = {name for scheme in claim.schemes for name in offered.get(scheme, [])}
    for scheme in claim.schemes:
        found = by_scheme.get(scheme, [])
        for row, measured in found:
            judged, reason = verdict(claim, measured, noisy=is_noisy(row), margin=margin)
            if is_bound(row):
                judged, reason, measured = "unclear", "upper bound", Estimate(measured.value)
            numbers = as_columns(measured, "value")
            numbers["outside_by"] = math.nan if is_bound(row) else outside_by(claim, measured.value)
            yield row | numbers | {"verdict": judged, "reason": reason, UPPER_BOUND: is_bound(row)}
        # A claim on encaps and sign asks a KEM only for the first, and a signature for the second.
        asked = [op for op in claim.operations if op in offered.get(scheme, []) or op not in others]
        present = {
            (row["machine"], row["compiler"], row["operation"] if asked else "") for row, _ in found
        }
        for case in product(context.jobs or [""], compilers, asked or [""]):
            if case not in present:
                named = dict(zip(("machine", "compiler", "operation"), case, strict=True))
                named |= {"scheme": scheme, "verdict": "unclear", "reason": "not measured"}
                yield named | {UPPER_BOUND: False}


def _equal(cell: object, written: str) -> bool:
    shown = f"{cell:g}" if isinstance(cell, float) else str(cell)
    return folded(shown) == folded(written)


def _measured(
    claim: ClaimRecord, tables: Mapping[str, pd.DataFrame]
) -> Iterator[tuple[Row, Estimate]]:
    if claim.baseline_scheme:
        yield from _between_schemes(claim, tables["summary"])
        return
    quantity = QUANTITIES.get(claim.quantity)  # a later version may have stored another
    if not quantity or quantity.table not in tables:
        return
    rows = tables[quantity.table]
    for row in each_row(rows[rows["scheme"].isin(claim.schemes) & (rows["variant"] != CONTROL)]):
        measured = _estimate(row, claim.quantity, quantity.low, quantity.high)
        if not (measured.value > 0 or is_bound(row)):
            continue
        if claim.quantity != SPEEDUP:
            if claim.variant in (None, row["variant"]):
                yield row, measured
        elif (row["baseline"], row["variant"]) == (claim.baseline, claim.variant):
            yield row, measured
        elif (row["variant"], row["baseline"]) == (claim.baseline, claim.variant):
            yield row | {"variant": claim.variant}, worst_case_ratio(Estimate(1, 1, 1), measured)


def _estimate(row: Row, *columns: str) -> Estimate:
    return Estimate(*(math.nan if row[name] is None else float(row[name]) for name in columns))


def _between_schemes(claim: ClaimRecord, summary: pd.DataFrame) -> Iterator[tuple[Row, Estimate]]:
    """Two schemes are not timed in one process, so their ratio has no paired interval."""
    scheme, variant = summary["scheme"], summary["variant"]
    own = summary[scheme.isin(claim.schemes) & (variant == claim.variant) & (summary["cost"] > 0)]
    baselines = summary[(scheme == claim.baseline_scheme) & (variant == claim.baseline)]
    own, baselines = matched(own, baselines, ["machine", "compiler", "operation", "unit"])
    for row, baseline in zip(each_row(own), each_row(baselines), strict=True):
        if statistic := shared_statistic(row, baseline):
            ratio = worst_case_ratio(estimate_of(baseline, statistic), estimate_of(row, statistic))
            yield row | inherited(row, baseline) | {"statistic": statistic}, ratio


def _overall(cases: pd.DataFrame) -> Row:
    """One case that fails refutes a claim, and it holds only if all do."""
    counts = Counter(cases["verdict"])
    worst = next((name for name in _WORST_FIRST if counts[name]), "unclear")
    reasons = Counter(cases["reason"][cases["verdict"] == worst] if worst != "holds" else ())
    measured = estimated(cases)[["value", "ci_low", "ci_high"]].astype(float)
    bounded = measured[(measured["ci_low"] + measured["ci_high"]).abs() < math.inf]
    reason = "; ".join(f"{n} of {len(cases)}: {reason}" for reason, n in reasons.items())
    return {
        "verdict": worst,
        "reason": "not in the study" if cases.empty else reason,
        "cases": len(cases),
        "statistic": combined_statistic(cases["statistic"]),
        **{name: counts[name] for name in _WORST_FIRST},
        "lowest": measured["value"].min(),
        "highest": measured["value"].max(),
        "ci_low": bounded["ci_low"].min(),
        "ci_high": bounded["ci_high"].max(),
    }


TABLES = [claim_tables]
