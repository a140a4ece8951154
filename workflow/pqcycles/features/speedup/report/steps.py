"""Sentences on how the total speedup divides among the steps from one variant to the next."""

from collections.abc import Iterator
from math import log
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.quality import estimated
from pqcycles.report import caveats
from pqcycles.report.findings import noise_note, times, whole_percent
from pqcycles.report.frames import by, end_to_end, first, outermost, where
from pqcycles.util.numbers import listed

_LEAST_GAIN = 1.1  # that a finding calls a gain


def _chain(rows: pd.DataFrame) -> pd.DataFrame:
    """The factors of operations that have an estimate for every step. Empty unless all schemes
    take the same steps."""
    known = estimated(rows)
    whole = (
        known.groupby(["scheme", "operation"])["factor"].transform("size")
        == rows["factor"].nunique()
    )
    return known[whole] if where(rows, factor=TOTAL)["baseline"].nunique() == 1 else known.head(0)


def _by_operation(rows: pd.DataFrame) -> "pd.Series[float]":
    """The geometric mean over the schemes, largest first."""
    means = rows.groupby("operation", sort=False)["speedup"].agg(geometric_mean)
    return means.sort_values(ascending=False, kind="stable")


def _named(means: "pd.Series[float]") -> str:
    return listed(f"{name} ({times(mean)})" for name, mean in means.items())


def _step_name(factor: str, rows: pd.DataFrame) -> str:
    is_unnamed = factor == f"{first(rows, 'baseline')} to {first(rows, 'variant')}"
    return f"the step to {first(rows, 'variant')}" if is_unnamed else factor


def split(rows: pd.DataFrame) -> str:
    """`rows` are one setting's factors."""
    if (outer := outermost(_chain(rows))).empty:
        return ""
    totals = where(outer, factor=TOTAL)
    total = geometric_mean(totals["speedup"])
    has_shares = bool((totals["verdict"] == "faster").all())
    parts = [
        f"{times(mean := geometric_mean(own['speedup']))} from {_step_name(name, own)}"
        + (f" ({whole_percent(log(mean) / log(total))})" if has_shares else "")
        for name, own in by(outer[outer["factor"] != TOTAL], "factor")
    ]
    scope = "End to end" if not end_to_end(outer).empty else "Over all operations"
    return (
        f"{scope}, {first(totals, 'variant')} is {times(total)} as fast as {first(totals, 'baseline')}, "
        f"in the geometric mean. That is the product of {listed(parts, most=9)}"
        + ", with shares of the logarithm in brackets." * has_shares
        + "." * (not has_shares)
        + noise_note(totals)
        + caveats.left_out(where(outermost(rows), factor=TOTAL), "operation")
    )


def _places(name: str, rows: pd.DataFrame) -> str:
    means, gain = _by_operation(rows), f"The gain from {_step_name(name, rows)}"
    clear = where(rows, verdict="faster")["operation"]
    unclear = means[(means >= _LEAST_GAIN) & ~means.index.isin(clear)]
    if unclear.empty:
        return _clear_places(gain, means)
    first_part = f"{gain} is unclear in {_named(unclear)}."
    if (rest := means.drop(unclear.index)).empty:
        return first_part
    return f"{first_part} {_clear_places('Elsewhere it', rest)}"


def _clear_places(gain: str, means: "pd.Series[float]") -> str:
    gains = means[means >= _LEAST_GAIN]
    if gains.empty:
        return f"{gain} averages below {_LEAST_GAIN - 1:.0%} in every operation."
    if len(means) == 1:
        return f"{gain} is clear in {_named(means)}."
    if len(gains) <= len(means) / 2:
        most = f", most in {_named(gains.head(2))}" if len(gains) > 2 else f": {_named(gains)}"
        return f"{gain} reaches {_LEAST_GAIN - 1:.0%} in only {len(gains)} of {len(means)} operations{most}."
    return f"{gain} is largest in {_named(means.head(1))} and smallest in {_named(means.tail(1))}."


def places(rows: pd.DataFrame) -> str:
    """Where each step has its effect, the last step first."""
    if (known := _chain(rows))["operation"].nunique() < 2:
        return ""
    each = by(known[known["factor"] != TOTAL], "factor")
    return " ".join(_places(name, own) for name, own in reversed(each))


def inner_and_outer(main: pd.DataFrame) -> Iterator[str]:
    """For the discussion. `main` are one setting's speedups of the main step."""
    known = estimated(main)
    outer = end_to_end(known)
    if outer.empty or len(inner := _by_operation(known.drop(outer.index))) < 2:
        return
    whole = geometric_mean(outer["speedup"])
    if inner.iloc[0] > _LEAST_GAIN * whole > 0 and inner.iloc[-1] < whole:
        yield (
            f"A speedup of one routine overstates what an application gains. {first(main, 'variant')} "
            f"gains {times(inner.iloc[0])} in {inner.index[0]}, but {times(whole)} end to end. A whole call also "
            f"runs code that gains less, such as {_named(inner[inner < whole].tail(2))}."
        )


def choice_of_baseline(rows: pd.DataFrame) -> Iterator[str]:
    """For the discussion. `rows` are one setting's factors."""
    if (outer := outermost(_chain(rows))).empty:
        return
    totals, last = where(outer, factor=TOTAL), by(outer[outer["factor"] != TOTAL], "factor")[-1][1]
    total, step = (geometric_mean(own["speedup"]) for own in (totals, last))
    if total > _LEAST_GAIN * step:
        yield (
            f"A speedup depends on its baseline. The same {first(last, 'variant')} build can be "
            f"reported as {times(total)} as fast, against {first(totals, 'baseline')}, or as "
            f"{times(step)}, against {first(last, 'baseline')}. Only the second credits it with "
            "nothing that the earlier steps already give."
        )
