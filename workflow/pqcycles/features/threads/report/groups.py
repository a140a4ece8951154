"""The rows of threads.csv, in the groups that one figure or table shows."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.report.frames import FigureGroup, figure_groups, joined, table_of, where
from pqcycles.report.view import by_kind


def labelled_rows(analysis: Analysis, table: str) -> pd.DataFrame:
    """With a `build` label. Imported slowdowns are left out, as our experiments did not make them."""
    if analysis.run.imports or (rows := table_of(analysis, table)).empty:
        return pd.DataFrame()
    parts = ["scheme", "variant"] + ["compiler"] * (len(analysis.run.study.compilers) > 1)
    return rows.assign(build=joined(rows, parts, " "))


def thread_groups(analysis: Analysis) -> Iterator[FigureGroup]:
    """The timed builds of each kind of scheme on each machine."""
    if (rows := labelled_rows(analysis, "threads")).empty:
        return
    for suffix, on_machine in figure_groups(where(rows, status="ok"), "machine"):
        kinds = by_kind(analysis, on_machine)
        for kind, own in kinds:
            yield FigureGroup(suffix + f".{kind}" * (len(kinds) > 1), own)


def loaded(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["threads"] > 1]
