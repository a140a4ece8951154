"""The effect of -O3 against -O2, between builds that differ in nothing else."""

import math
import re

import pandas as pd

from pqcycles.analysis.frames import GROUP, in_groups, left_join, matched
from pqcycles.analysis.quality import inherited, is_bound
from pqcycles.analysis.ratios import as_columns, worst_case_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.analysis.summary_rows import plausible
from pqcycles.features.survey.columns import table
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import verdict_of_ranges

_LEVEL = re.compile(r"-O\w*")
_PLACE = ["machine", "scheme", "operation", "compiler"]
_PAIR = [*_PLACE, "baseline", "variant"]


def optimisation_table(rows: pd.DataFrame, speedups: pd.DataFrame) -> pd.DataFrame:
    """`speedup` is the cost at -O2 over that at -O3, by the paired test where `speedups` has it."""
    # An imported table may have its flags as the name of its variant.
    flags = rows["flags"].where(rows["flags"] != "", rows["variant"])
    rows = rows.assign(option=flags.map(_level), others=flags.map(_other_flags))
    rows = in_groups(rows, [*_PLACE, "unit", "implementation", "others"])
    rows = rows.drop_duplicates([GROUP, "option"])
    o2, o3 = matched(rows[rows["option"] == "-O2"], rows[rows["option"] == "-O3"], [GROUP])
    paired = left_join(o3.assign(baseline=o2["variant"])[_PAIR], _both_ways(speedups), _PAIR)
    return table("optimisation", map(_effect, each_row(o2), each_row(o3), each_row(paired)))


def _level(flags: str) -> str:
    return next(filter(_LEVEL.fullmatch, reversed(flags.split())), "")  # the last one counts


def _other_flags(flags: str) -> str:
    return " ".join(flag for flag in flags.split() if not _LEVEL.fullmatch(flag))


def _both_ways(speedups: pd.DataFrame) -> pd.DataFrame:
    """The speedups that have an interval, and their reciprocals."""
    forward = speedups.dropna(subset="ci_low")
    backward = forward.assign(
        baseline=forward["variant"],
        variant=forward["baseline"],
        speedup=1 / forward["speedup"],
        ci_low=1 / forward["ci_high"],
        ci_high=1 / forward["ci_low"],
        verdict=forward["verdict"].replace({"faster": "slower", "slower": "faster"}),
    )
    return pd.concat([backward, forward])


def _effect(o2: Row, o3: Row, paired: Row) -> Row:
    # Contention slows two builds differently, so pairing does not rescue disturbed samples.
    disturbed = any(is_bound(row) or row["understates_noise"] for row in (o2, o3))
    usable: bool = not disturbed and not pd.isna(paired["ci_low"])
    effect = o3 | (paired if usable else _unpaired(o2, o3)) | inherited(o2, o3)
    for level, row in (("o2", o2), ("o3", o3)):
        effect |= {f"{name}_{level}": row[name] for name in ("median", "mean", "cost")}
        effect[f"{level}_upper_bound"] = is_bound(row)
    return effect | {"baseline": o2["variant"]}


def _unpaired(o2: Row, o3: Row) -> Row:
    before, after = (plausible(row, row["statistic"]) for row in (o2, o3))
    speedup, verdict = Estimate(math.nan), "unclear"
    if (is_bound(o2) or is_bound(o3)) and after.value > 0:
        speedup = Estimate(before.value / after.value)
    elif after.low > 0:
        speedup, verdict = worst_case_ratio(before, after), verdict_of_ranges(before, after)
        if math.isnan(o2["cost_ci_low"] + o3["cost_ci_low"]):  # margins decide, but are not shown
            speedup = Estimate(speedup.value)
    return as_columns(speedup, "speedup") | {"verdict": verdict}
