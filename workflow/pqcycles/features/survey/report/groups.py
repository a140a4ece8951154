"""The schemes that may be compared with each other: one kind, on one machine, in one unit."""

from dataclasses import dataclass
from functools import cached_property
from statistics import geometric_mean

import pandas as pd

from pqcycles.analysis.breadth import is_survey, reimplements_one_family
from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.rows import Row, each_row
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.frames import by, having, unique, where
from pqcycles.report.view import View
from pqcycles.util.files import slug
from pqcycles.wording.labels import phrase

_KINDS = {"kem": "KEMs", "signature": "signatures", "encryption": "encryption schemes"}


@dataclass(frozen=True)
class ComparisonGroup:
    view: View
    machine: str
    unit: str
    kind: str
    fastest: pd.DataFrame
    among_machines: bool

    @property
    def title(self) -> str:
        """For use within a sentence."""
        kind = kind_name(self.kind)
        return f"{kind} on {phrase(self.machine)}" if self.among_machines else kind

    @property
    def has_several_levels(self) -> bool:
        return having(self.fastest, "level")["level"].nunique() > 1

    @property
    def is_survey(self) -> bool:
        if reimplements_one_family(self.view.run, self.kind):
            return False
        return is_survey(dict(zip(self.fastest["scheme"], self.fastest["family"], strict=True)))

    @property
    def operations(self) -> list[str]:
        """The end-to-end ones, unless there are none."""
        timed = unique(self.fastest["operation"])
        return [name for name in timed if name in END_TO_END] or timed[:3]

    @cached_property
    def schemes(self) -> list[str]:
        """Fastest first, by the geometric mean of their operations; then those with upper bounds."""
        rows = self.main_rows("fastest")
        unranked = set(rows["scheme"][are_bounds(rows)])
        known = rows[rows["cost"] > 0]
        means = {name: geometric_mean(own["cost"]) for name, own in by(known, "scheme")}
        return sorted(means, key=lambda scheme: (scheme in unranked, means[scheme]))

    def name(self, stem: str) -> str:
        machine = [self.machine] if self.among_machines else []
        return ".".join(map(slug, (stem, self.kind, *machine)))

    def rows(self, table: str) -> pd.DataFrame:
        rows = self.view.tables[table]
        here = {"machine": self.machine, "unit": self.unit, "kind": self.kind}
        return where(rows, **{column: value for column, value in here.items() if column in rows})

    def main_rows(self, table: str) -> pd.DataFrame:
        rows = self.rows(table)
        return rows[rows["operation"].isin(self.operations)]

    def ranking(self, operation: str) -> pd.DataFrame:
        return where(self.fastest, operation=operation)

    def costs(self, rows: pd.DataFrame) -> str:
        """Such as `median cycles`."""
        return cost_name(each_row(rows), self.unit)

    def build_name(self, row: Row) -> str:
        several = len(self.view.run.study.compilers) > 1
        variant = phrase(row["variant"])
        return f"{variant} with {phrase(row['compiler'])}" if several else variant


def kind_name(kind: str) -> str:
    return _KINDS.get(kind, "schemes")


def comparison_groups(view: View) -> list[ComparisonGroup]:
    groups = view.tables["fastest"].groupby(["machine", "unit", "kind"], sort=False)
    several = max(len(view.analysis.machines), view.tables["summary"]["machine"].nunique()) > 1
    keyed = (([str(part) for part in key], rows) for key, rows in groups)
    return [
        ComparisonGroup(view, machine, unit, kind, rows, several)
        for (machine, unit, kind), rows in keyed
    ]


def surveyed(view: View, least_schemes: int = 2) -> list[ComparisonGroup]:
    """Functions do different work, so they are not rivals."""
    groups = [group for group in comparison_groups(view) if group.kind != "function"]
    return [group for group in groups if group.is_survey and len(group.schemes) >= least_schemes]
