"""The rows that one figure, table or finding compares: one family, machine and compiler."""

from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.leaks import with_verdicts
from pqcycles.analysis.rows import each_row
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.frames import figure_groups, first, in_order, where
from pqcycles.report.view import View
from pqcycles.wording.labels import capitalised


@dataclass(frozen=True)
class FamilyGroup:
    view: View
    suffix: str
    rows: pd.DataFrame

    @property
    def family(self) -> str:
        return str(first(self.rows, "family"))

    @property
    def unit(self) -> str:
        return str(first(self.rows, "unit"))

    @property
    def from_bytes(self) -> list[str]:
        """The end-to-end operations, unless there are none."""
        timed = self.view.operations(self.rows)
        return [name for name in timed if name in END_TO_END] or timed[:3]

    def at(self, operations: list[str]) -> pd.DataFrame:
        return self.rows[self.rows["operation"].isin(operations)]

    @property
    def costs(self) -> str:
        """Starts a caption, as in `Median cycles`."""
        return capitalised(cost_name(each_row(self.rows), self.unit))

    def of(self, table: str) -> pd.DataFrame:
        """The rows of another table for the same schemes, machine and compiler."""
        rows = self.view.tables[table]
        same = {key: first(self.rows, key) for key in ("machine", "compiler") if key in rows}
        return where(rows[rows["scheme"].isin(self.rows["scheme"])], **same)


def family_groups(view: View, table: str) -> list[FamilyGroup]:
    """A function has no keys to read from bytes or to keep, which is what these compare."""
    schemes = [own for own in view.run.schemes if own.kind != "function"]
    rows = with_verdicts(view.tables[table], view.tables)
    rows = rows[rows["scheme"].isin([own.name for own in schemes])]
    rows = rows.assign(family=rows["scheme"].map({own.name: own.family for own in schemes}))
    rows = in_order(rows, "variant", view.run.study.variants)
    rows = in_order(rows, "scheme", (own.name for own in schemes))
    groups = figure_groups(rows, "family", "machine", "compiler")
    return [FamilyGroup(view, suffix, own) for suffix, own in groups]
