"""The effect of -O3 against -O2, between builds that differ in nothing else."""

import math
import re
from collections.abc import Sequence

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import inherited, is_bound
from pqcycles.analysis.summary_rows import (
    bounds,
    grouped,
    key_of,
    leading_statistic,
    records,
    understates_noise,
)
from pqcycles.features.survey.columns import table
from pqcycles.stats.significance import SAME_WITHIN

_LEVEL = re.compile(r"-O\w*")
_PLACE = ("machine", "scheme", "operation", "compiler")
_OPPOSITE = {"faster": "slower", "slower": "faster"}


def optimisation_table(rows: Sequence[Row], speedups: pd.DataFrame | None = None) -> pd.DataFrame:
    """`speedup` is the cost at -O2 over that at -O3, by the paired test where `speedups` has it."""
    pairs = []
    for alike in grouped(rows, _apart_from_level).values():
        by_level = {_level(row): row for row in reversed(alike)}
        if "-O2" in by_level and "-O3" in by_level:
            pairs.append((by_level["-O2"], by_level["-O3"]))
    paired = {
        key_of(row, (*_PLACE, "baseline", "variant")): row
        for row in (records(speedups) if pairs and speedups is not None else [])
    }
    return table("optimisation", (_effect(o2, o3, paired) for o2, o3 in pairs))


def _flags(row: Row) -> list[str]:
    """An imported table may have its flags as the name of its variant."""
    return str(row["flags"] or row["variant"]).split()


def _level(row: Row) -> str:
    return next(filter(_LEVEL.fullmatch, reversed(_flags(row))), "")  # the last one counts


def _apart_from_level(row: Row) -> tuple[object, ...]:
    others = (flag for flag in _flags(row) if not _LEVEL.fullmatch(flag))
    return (*key_of(row, (*_PLACE, "unit", "implementation")), *others)


def _effect(o2: Row, o3: Row, paired: dict[tuple[object, ...], Row]) -> Row:
    place = key_of(o2, _PLACE)
    effect = _unpaired(o2, o3)
    forward = paired.get((*place, o2["variant"], o3["variant"]))
    backward = paired.get((*place, o3["variant"], o2["variant"]))
    # Contention slows two builds differently, so pairing does not rescue disturbed samples.
    sound = not any(is_bound(row) or understates_noise(row) for row in (o2, o3))
    sound &= "min_of_means" not in o2  # whose speedup is not the quotient of the medians shown here
    if sound and forward and "ci_low" in forward:
        effect = forward
    elif sound and backward and "ci_low" in backward:
        effect = {
            "speedup": 1 / backward["speedup"],
            "ci_low": 1 / backward["ci_high"],
            "ci_high": 1 / backward["ci_low"],
            "verdict": _OPPOSITE.get(backward["verdict"], backward["verdict"]),
        }
    return (
        o3
        | effect
        | {"baseline": o2["variant"], "variant": o3["variant"]}
        | inherited([o2, o3])
        | {"o2_upper_bound": is_bound(o2), "o3_upper_bound": is_bound(o3)}
        | {
            f"{name}_{level}": row[name]
            for level, row in (("o2", o2), ("o3", o3))
            for name in ("median", "mean")
        }
    )


def _unpaired(o2: Row, o3: Row) -> Row:
    statistic = leading_statistic([o2, o3])
    before, after = bounds(o2, statistic), bounds(o3, statistic)
    unclear = dict.fromkeys(("speedup", "ci_low", "ci_high"), math.nan) | {"verdict": "unclear"}
    if (is_bound(o2) or is_bound(o3)) and o3[statistic] > 0:
        return unclear | {"speedup": o2[statistic] / o3[statistic]}
    if not after.low > 0:
        return unclear
    verdict = "unclear"
    if after.below(before, SAME_WITHIN):
        verdict = "faster"
    elif before.below(after, SAME_WITHIN):
        verdict = "slower"
    measured = not math.isnan(o2["ci_low"] + o3["ci_low"])
    return {
        "speedup": o2[statistic] / o3[statistic],
        "ci_low": before.low / after.high if measured else math.nan,
        "ci_high": before.high / after.low if measured else math.nan,
        "verdict": verdict,
    }
