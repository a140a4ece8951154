"""Compares what was measured with what is known."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import pandas as pd

from pqcycles.doctor.self_test.chains import VARIANT
from pqcycles.model.variant import CONTROL

TOLERANCE = 0.02
Outcome = Literal["right", "wrong", "unclear"]


class Verdict(IntEnum):
    """Its value is the exit status."""

    PASSED = 0
    FAILED = 1
    INCONCLUSIVE = 3


class Check(NamedTuple):
    subject: Literal["chain", "control"]
    cycles: int
    outcome: Outcome
    ratio: float | None  # of the cost to the true length, or of the control's cost to the chain's
    remark: str = ""


def check_chains(summary: pd.DataFrame, lengths: Mapping[str, int]) -> Iterator[Check]:
    rows = summary.set_index(["operation", "variant"]).to_dict("index")
    for operation, cycles in lengths.items():
        chain, control = rows.get((operation, VARIANT)), rows.get((operation, CONTROL))
        if chain is None or control is None:
            yield Check("chain", cycles, "wrong", None, "not timed")
        else:
            yield _against_length(chain, cycles)
            yield _against_chain(control, chain, cycles)


def _against_length(row: Mapping[Any, Any], cycles: int) -> Check:
    if row["unit"] != "cycles":
        return Check("chain", cycles, "unclear", None, f"{row['cost']:,.0f} {row['unit']}")
    ratio, low, high = (row[name] / cycles for name in ("cost", "cost_ci_low", "cost_ci_high"))
    if noise := _noise(row):  # which can only explain a cost that is too high
        outcome: Outcome = "wrong" if ratio < 1 - TOLERANCE and high < 1 else "unclear"
        return Check("chain", cycles, outcome, ratio, noise)
    return Check("chain", cycles, _outcome(ratio, low, high), ratio)


def _against_chain(control: Mapping[Any, Any], chain: Mapping[Any, Any], cycles: int) -> Check:
    ratio, noise = control["cost"] / chain["cost"], _noise(control) or _noise(chain)
    if noise:
        return Check("control", cycles, "unclear", ratio, noise)
    low = control["cost_ci_low"] / chain["cost_ci_high"]
    high = control["cost_ci_high"] / chain["cost_ci_low"]
    return Check("control", cycles, _outcome(ratio, low, high), ratio)


def _noise(row: Mapping[Any, Any]) -> str:
    kind = "upper bound" if row["upper_bound"] else "noisy"
    return "" if row["quality"] == "ok" else f"{kind}, {row['cause']}"


def _outcome(ratio: float, low: float, high: float) -> Outcome:
    if abs(ratio - 1) <= TOLERANCE:
        return "right"
    return "wrong" if low > 1 or high < 1 else "unclear"


def verdict_of(checks: Sequence[Check]) -> Verdict:
    outcomes = {check.outcome for check in checks}
    if "wrong" in outcomes:
        return Verdict.FAILED
    return Verdict.PASSED if outcomes == {"right"} else Verdict.INCONCLUSIVE
