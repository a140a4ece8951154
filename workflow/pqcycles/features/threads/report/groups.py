"""The rows of threads.csv, in the groups that one figure or table shows."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.report.frames import FigureGroup, figure_groups, where
from pqcycles.report.view import View, by_kind
from pqcycles.wording.labels import labels


def labelled_rows(view: View, table: str) -> pd.DataFrame:
    """With a `build` label. Imported slowdowns are left out, as our experiments did not make them."""
    if not view.run.protocol.has_samples or (rows := view.table(table)).empty:
        return pd.DataFrame()
    keys = ["scheme", "variant"]
    if len(view.run.study.compilers) > 1:
        keys.append("compiler")
    return rows.assign(build=[labels(*names) for names in rows[keys].to_numpy()])


def thread_groups(view: View) -> Iterator[FigureGroup]:
    """The timed builds of each kind of scheme on each machine."""
    if (rows := labelled_rows(view, "threads")).empty:
        return
    for suffix, on_machine in figure_groups(where(rows, status="ok"), "machine"):
        kinds = by_kind(view, on_machine)
        for kind, own in kinds:
            yield FigureGroup(f"{suffix}.{kind}" if len(kinds) > 1 else suffix, own)


def loaded(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["threads"] > 1]
