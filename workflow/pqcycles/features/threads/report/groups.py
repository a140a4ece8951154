"""The rows of threads.csv, in the groups that one figure or table shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.report.rows import rows_of
from pqcycles.util.files import slug
from pqcycles.util.grouping import grouped


@dataclass(frozen=True)
class FigureGroup:
    """The timed builds of one kind of scheme on one machine. Each row has a `build` label."""

    suffix: str  # of its files' names
    machine: str
    rows: list[Row]

    @property
    def operations(self) -> list[str]:
        return list(dict.fromkeys(row["operation"] for row in self.rows))

    @property
    def builds(self) -> list[str]:
        return list(dict.fromkeys(row["build"] for row in self.rows))

    @property
    def workers(self) -> str:
        return str(self.rows[0]["workers"])

    def where(self, **values: object) -> list[Row]:
        return [row for row in self.rows if all(row[key] == values[key] for key in values)]

    def pages(self, most: int) -> Iterator["FigureGroup"]:
        builds = self.builds
        count = -(-len(builds) // most)
        for page in range(count):
            own = builds[page * len(builds) // count : (page + 1) * len(builds) // count]
            suffix = self.suffix + f".{page + 1}" * (count > 1)
            yield FigureGroup(
                suffix, self.machine, [row for row in self.rows if row["build"] in own]
            )


def labelled_rows(analysis: Analysis, table: str) -> list[Row]:
    # Imported slowdowns did not come from the experiments that these pages describe.
    ours = table in analysis.tables and not analysis.run.imports
    rows = rows_of(analysis, table) if ours else []
    parts = ["scheme", "variant"] + ["compiler"] * (len(analysis.run.study.compilers) > 1)
    return [row | {"build": " ".join(row[part] for part in parts)} for row in rows]


def sheets(analysis: Analysis) -> Iterator[FigureGroup]:
    kinds = {scheme.name: scheme.kind for scheme in analysis.run.schemes}
    timed = [row for row in labelled_rows(analysis, "threads") if row["status"] == "ok"]
    machines = grouped_rows(timed, "machine")
    for number, ((machine,), rows) in enumerate(machines.items(), start=1):
        by_kind = grouped(rows, lambda row: kinds[row["scheme"]])
        for kind, own in by_kind.items():
            suffix = f".{number}-{slug(machine)}" * (len(machines) > 1)
            yield FigureGroup(suffix + f".{kind}" * (len(by_kind) > 1), machine, own)
