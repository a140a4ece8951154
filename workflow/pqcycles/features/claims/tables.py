"""Judges a study's claims by the intervals in the other tables."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Literal

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import UPPER_BOUND, estimates, inherited, is_bound, is_noisy
from pqcycles.features.claims.columns import table
from pqcycles.features.claims.keys import QUANTITIES, SPEEDUP
from pqcycles.model.names import folded
from pqcycles.model.runfolder.records import ClaimRecord, Method
from pqcycles.model.variant import CONTROL
from pqcycles.stats.intervals import Estimate

Verdict = Literal["holds", "fails", "unclear"]
Row = dict[Any, Any]

# A shared core slows two builds differently, by more than their intervals show.
NOISY_MARGIN = 0.2
_OF_TIMINGS = ("speedups", "balance")
_WORST_FIRST: tuple[Verdict, ...] = ("fails", "unclear", "holds")


def noisy_margin(claim: ClaimRecord, method: Method) -> float:
    """None is needed for `paired` timings, whose intervals allow for their noise."""
    quantity = QUANTITIES.get(claim.quantity)
    of_timings = quantity is not None and quantity.table in _OF_TIMINGS
    return 0 if of_timings and method.protocol == "paired" else NOISY_MARGIN


def verdict(
    claim: ClaimRecord, measured: Estimate, *, noisy: bool, margin: float = NOISY_MARGIN
) -> tuple[Verdict, str]:
    """With the reason, unless it holds."""
    if not math.isfinite(measured.low + measured.high):
        return "unclear", "no interval"
    least = -math.inf if claim.low is None else claim.low
    most = math.inf if claim.high is None else claim.high
    widening = 1 + margin * noisy
    low, high = measured.low / widening, measured.high * widening
    if least <= low and high <= most:
        return "holds", ""
    if high < least or low > most:
        return "fails", "too low" if high < least else "too high"
    return "unclear", "too noisy" if noisy else "borderline"


def claim_tables(context: AnalysisContext) -> AnalysisResult:
    if not context.run.claims:
        return AnalysisResult()
    rows = _Rows(context)
    claims, cases = [], []
    for number, claim in enumerate(context.run.claims, start=1):
        own = [{"claim": number} | case for case in _cases(claim, rows, context)]
        claims.append({"claim": number} | dict(claim) | _overall(own))
        cases += own
    return AnalysisResult(
        {"claims": table("claims", claims), "claim_cases": table("claim_cases", cases)}
    )


class _Rows:
    """Each table's rows by scheme, made once."""

    def __init__(self, context: AnalysisContext) -> None:
        self._tables = context.tables
        self._made: dict[str, dict[str, list[Row]]] = {}

    def of(self, name: str, scheme: str) -> list[Row]:
        if name not in self._made:
            self._made[name] = {}
            for row in self._tables[name].to_dict("records") if name in self._tables else []:
                if row["variant"] != CONTROL:
                    self._made[name].setdefault(row["scheme"], []).append(row)
        return self._made[name].get(scheme, [])


def _cases(claim: ClaimRecord, rows: _Rows, context: AnalysisContext) -> Iterator[Row]:
    """What it is about and was not measured is a case too, or a failed build would help it hold."""
    planned = claim.compilers or context.run.study.compilers
    compilers = [context.compilers.get(name, name) for name in planned]
    offered = {scheme.name: scheme.operations for scheme in context.run.schemes}
    margin = noisy_margin(claim, context.run.method)
    for scheme in claim.schemes:
        found = [
            (row, measured)
            for row, measured in _measured(claim, scheme, rows)
            if row["compiler"] in compilers
            and (not claim.operations or row.get("operation") in claim.operations)
            and all(_equal(row.get(key), value) for key, value in claim.where.items())
        ]
        for row, measured in found:
            judged, reason = verdict(claim, measured, noisy=is_noisy(row), margin=margin)
            if is_bound(row):
                judged, reason, measured = "unclear", "upper bound", Estimate(measured.value)
            numbers = dict(zip(("value", "ci_low", "ci_high"), measured, strict=True))
            yield row | numbers | {"verdict": judged, "reason": reason, UPPER_BOUND: is_bound(row)}
        # Of a KEM and a signature, a claim on encaps and sign asks each for its own.
        others = {name for own in claim.schemes for name in offered.get(own, [])}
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


def _measured(claim: ClaimRecord, scheme: str, rows: _Rows) -> Iterator[tuple[Row, Estimate]]:
    if claim.baseline_scheme:
        yield from _between_schemes(
            [row for row in rows.of("summary", scheme) if row["variant"] == claim.variant],
            [
                r
                for r in rows.of("summary", claim.baseline_scheme)
                if r["variant"] == claim.baseline
            ],
        )
        return
    if not (quantity := QUANTITIES.get(claim.quantity)):  # a later version's
        return
    for row in rows.of(quantity.table, scheme):
        measured = _estimate(row, claim.quantity, quantity.low, quantity.high)
        if not (measured.value > 0 or is_bound(row)):
            continue
        if claim.quantity != SPEEDUP:
            if claim.variant in (None, row["variant"]):
                yield row, measured
        elif (row["baseline"], row["variant"]) == (claim.baseline, claim.variant):
            yield row, measured
        elif (row["variant"], row["baseline"]) == (claim.baseline, claim.variant):
            yield row | {"variant": claim.variant}, _ratio(Estimate(1, 1, 1), measured)


def _estimate(row: Row, *columns: str) -> Estimate:
    return Estimate(*(math.nan if row[name] is None else float(row[name]) for name in columns))


def _ratio(above: Estimate, below: Estimate) -> Estimate:
    """From the far ends of both intervals, as two schemes are not timed in one process."""
    if not below.low > 0:
        return Estimate(above.value / below.value)
    return Estimate(above.value / below.value, above.low / below.high, above.high / below.low)


def _between_schemes(own: list[Row], baselines: list[Row]) -> Iterator[tuple[Row, Estimate]]:
    shared = ("machine", "compiler", "operation", "unit")
    for row, baseline in product(own, baselines):
        if all(row[key] == baseline[key] for key in shared) and row["median"] > 0:
            above, below = (_estimate(r, "median", "ci_low", "ci_high") for r in (baseline, row))
            yield row | inherited([row, baseline]), _ratio(above, below)


def _overall(cases: Sequence[Mapping[str, Any]]) -> Row:
    """One case that fails refutes a claim, and it holds only if all do."""
    counts = Counter(case["verdict"] for case in cases)
    worst = next((name for name in _WORST_FIRST if counts[name]), "unclear")
    reasons = Counter(case["reason"] for case in cases if case["verdict"] == worst != "holds")
    measured = [case for case in estimates(cases) if "value" in case]
    bounded = [case for case in measured if math.isfinite(case["ci_low"] + case["ci_high"])]
    return {
        "verdict": worst,
        "reason": "; ".join(f"{n} of {len(cases)}: {reason}" for reason, n in reasons.items())
        if cases
        else "not in the study",
        "cases": len(cases),
        **{name: counts[name] for name in _WORST_FIRST},
        "lowest": min((case["value"] for case in measured), default=math.nan),
        "highest": max((case["value"] for case in measured), default=math.nan),
        "ci_low": min((case["ci_low"] for case in bounded), default=math.nan),
        "ci_high": max((case["ci_high"] for case in bounded), default=math.nan),
    }


TABLES = [claim_tables]
