"""Gives a feature's templates the phrases that features share, which they call as `say.NAME`."""

from collections.abc import Callable, Iterable
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis import leaks, quality
from pqcycles.analysis.rows import each_row
from pqcycles.analysis.summary_rows import MARGIN_WITHOUT_INTERVAL
from pqcycles.report import caveats, cost_wording, frames
from pqcycles.report.view import with_compilers
from pqcycles.stats.significance import SAME_WITHIN
from pqcycles.util import numbers
from pqcycles.wording.citations import cite_author, cite_method
from pqcycles.wording.templates import Templates


def value_range(values: Iterable[float], show: Callable[[float], str]) -> str:
    """`1.2 to 3.4`, or one value if both ends look the same."""
    ordered = sorted(values)
    return " to ".join(frames.unique([show(ordered[0]), show(ordered[-1])]))


def in_unit(rows: pd.DataFrame) -> Callable[[float], str]:
    return lambda cost: f"{numbers.count(cost)} {frames.first(rows, 'unit')}"


_FUNCTIONS = (
    *(frames.by, frames.end_to_end, frames.extremes, frames.first, frames.having, frames.unique),
    *(frames.where, each_row, quality.estimated, quality.is_noisy, quality.are_imported),
    *(caveats.any_bound, caveats.any_noisy, cost_wording.cost_name, cost_wording.beside),
    *(numbers.count, numbers.percent, numbers.times, value_range, in_unit, with_compilers),
    *(frames.finite, frames.any_positive, quality.are_bounds, geometric_mean),
    *(numbers.compact, numbers.whole, numbers.whole_percent),
    *(cite_author, cite_method, leaks.leaking_with_alternatives),
)
_HELPERS = {function.__name__: function for function in _FUNCTIONS} | {
    "caveats": caveats,
    "SAME_WITHIN": SAME_WITHIN,
    "MARGIN_WITHOUT_INTERVAL": MARGIN_WITHOUT_INTERVAL,
}
SAY = Templates(__file__, **_HELPERS)


def prose_of(module: str, **helpers: object) -> Templates:
    """`module` is the caller's `__file__`."""
    return Templates(module, say=SAY, **_HELPERS, **helpers)


def each_setting(rows: pd.DataFrame, finding: Callable[[pd.DataFrame], str]) -> list[str]:
    """One paragraph per machine and compiler, which names them if the run has several."""
    found = ((own, finding(own)) for _, own in frames.by(rows, "setting"))
    return [SAY.in_setting(own, text) for own, text in found if text]
