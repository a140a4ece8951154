"""A claim as a sentence: with names when it is stored, and with labels in the paper."""

import math
from collections.abc import Sequence

from pqcycles.features.claims.keys import QUANTITIES, SPEEDUP
from pqcycles.model.runfolder.records import ClaimRecord
from pqcycles.util import numbers
from pqcycles.wording.labels import phrase


def statement(claim: ClaimRecord, schemes: Sequence[str]) -> str:
    """`schemes` are those that it is narrowed to, if any."""
    scope = {
        "on": claim.operations,
        "for": [] if claim.baseline_scheme else schemes,
        "with": claim.compilers,
        "where": [f"{key.replace('_', ' ')} is {phrase(own)}" for key, own in claim.where.items()],
    }
    narrowed = [f"{word} {_names(names)}" for word, names in scope.items() if names]
    return " ".join([_assertion(claim, schemes), *narrowed])


def _names(names: Sequence[str]) -> str:
    return numbers.listed(map(phrase, names))


def _assertion(claim: ClaimRecord, schemes: Sequence[str]) -> str:
    low, high = claim.low, claim.high
    if low is None or high is None:
        limits = f"at most {high:g}" if low is None else f"at least {low:g}"
    else:
        limits = f"{low:g} to {high:g}"
    subject, baseline = phrase(claim.variant or ""), phrase(claim.baseline or "")
    if claim.quantity != SPEEDUP:
        operations = {name: phrase(name) for name in ("keygen", "encaps", "decaps")}
        found = f"{QUANTITIES[claim.quantity].words.format_map(operations)} is {limits}"
        return f"{found} in {subject}" if subject else found
    if claim.baseline_scheme:
        subject = f"{subject} of {_names(schemes) or 'every other scheme'}"
        baseline = f"{baseline} of {phrase(claim.baseline_scheme)}"
    if low and high and math.isclose(low * high, 1):
        return f"{subject} and {baseline} are within {(high - 1) * 100:g}%"
    if {low, high} == {1, None}:
        return f"{subject} is {'at least' if low else 'at most'} as fast as {baseline}"
    return f"{subject} is {limits} times as fast as {baseline}"
