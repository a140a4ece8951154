"""A sweep of many compilers would repeat every figure for each. One stands for them there."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.report.view import Made, View, of_view, unique

MOST_COMPILERS = 3


def leading_compiler(view: View) -> View:
    """The view of the first compiler alone if there are too many, and else the whole one."""
    timed = unique(view.main["compiler"])
    if len(timed) <= MOST_COMPILERS:
        return view

    def own(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["compiler"] == timed[0]]

    return replace(
        view, costs=own(view.costs), speedups=own(view.speedups), factors=own(view.factors)
    )


def of_leading_compiler(make: Callable[[View], Made]) -> Callable[[Analysis], Made]:
    return of_view(lambda view: make(leading_compiler(view)))
