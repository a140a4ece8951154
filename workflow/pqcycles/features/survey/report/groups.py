"""The schemes that may be compared with each other: one kind, on one machine, in one unit."""

import math
from dataclasses import dataclass
from statistics import fmean

from pqcycles.analysis.breadth import is_survey
from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import is_bound
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import Statistic, grouped_rows, machine_statistics
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.rows import rows_of
from pqcycles.util.files import slug

_KINDS = {"kem": "KEMs", "signature": "signatures", "encryption": "encryption schemes"}


@dataclass(frozen=True)
class ComparisonGroup:
    analysis: Analysis
    machine: str
    unit: str
    kind: str
    fastest: list[Row]
    statistic: Statistic  # the mean, where a tool gave no median
    among_machines: bool

    @property
    def title(self) -> str:
        """To stand within a sentence."""
        return kind_name(self.kind) + f" on {self.machine}" * self.among_machines

    @property
    def is_survey(self) -> bool:
        return is_survey({row["scheme"]: row["family"] for row in self.fastest})

    @property
    def operations(self) -> list[str]:
        """The end-to-end ones, unless there are none."""
        timed = list(dict.fromkeys(row["operation"] for row in self.fastest))
        return [name for name in timed if name in END_TO_END] or timed[:3]

    @property
    def schemes(self) -> list[str]:
        """Fastest first, by the geometric mean of their operations; then those with upper bounds."""
        operations = self.operations
        logs: dict[str, list[float]] = {}
        for row in self.fastest:
            if row["operation"] in operations and row[self.statistic] > 0:
                logs.setdefault(row["scheme"], []).append(math.log(row[self.statistic]))
        unranked = {
            r["scheme"] for r in self.fastest if r["operation"] in operations and is_bound(r)
        }
        return sorted(logs, key=lambda scheme: (scheme in unranked, fmean(logs[scheme])))

    def name(self, stem: str, *more: object) -> str:
        machine = [self.machine] * self.among_machines
        return ".".join(slug(str(part)) for part in (stem, self.kind, *machine, *more))

    def rows(self, table: str) -> list[Row]:
        here = {"machine": self.machine, "unit": self.unit, "kind": self.kind}
        return [
            row
            for row in rows_of(self.analysis, table)
            if all(row.get(column, value) == value for column, value in here.items())
        ]

    def ranking(self, operation: str) -> list[Row]:
        """With `rank` by the field's statistic."""
        rows = [row for row in self.fastest if row["operation"] == operation]
        if self.statistic == "median":
            return rows
        return [r | {"rank": r["mean_rank"], "worst_rank": r["mean_worst_rank"]} for r in rows]

    def build_name(self, row: Row) -> str:
        several = len(self.analysis.run.study.compilers) > 1
        return str(row["variant"]) + f", {row['compiler']}" * several


def kind_name(kind: str) -> str:
    return _KINDS.get(kind, "schemes")


def all_fields(analysis: Analysis) -> list[ComparisonGroup]:
    groups = grouped_rows(rows_of(analysis, "fastest"), "machine", "unit", "kind")
    statistics = machine_statistics(analysis.tables["summary"])
    several = max(len(analysis.machines), len(statistics)) > 1
    return [
        ComparisonGroup(analysis, machine, unit, kind, rows, statistics[machine], several)
        for (machine, unit, kind), rows in groups.items()
    ]


def surveyed(analysis: Analysis, least_schemes: int = 2) -> list[ComparisonGroup]:
    return [f for f in all_fields(analysis) if f.is_survey and len(f.schemes) >= least_schemes]
