"""The rows of each table, labelled for display. Labels name only what differs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pqcycles.analysis.result import Analysis
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.view import Step, View, view_of

Row = dict[Any, Any]
_ARCHITECTURES = {"x86_64": "x86-64", "riscv64": "RISC-V"}


@dataclass(frozen=True)
class Evidence:
    """Every row has a `case`: its scheme, machine and, unless it is emulated, compiler."""

    view: View
    totals: list[Row]
    split: list[Row]
    breakdown: list[Row]
    loops: list[Row]

    @property
    def counted(self) -> list[Row]:
        return [row for row in self.totals if known(row["instructions"])]

    @property
    def native(self) -> list[Row]:
        return where(self.totals, emulated=False)

    @property
    def across_architectures(self) -> list[Row]:
        """Of the first machine, as counts do not depend on it."""
        rows = self.counted
        if len(distinct(rows, "architecture")) < 2 and not where(rows, emulated=True):
            return []
        return where(rows, machine=rows[0]["machine"])

    def of_step(self, step: Step) -> list[Row]:
        rows = where(self.split, baseline=step.baseline, variant=step.variant)
        return [row for row in rows if known(row["instruction_ratio"]) and row["speedup"] > 0]

    @property
    def steps(self) -> list[Step]:
        """From each variant to the next, and the study's main comparison."""
        steps = dict.fromkeys([*self.view.steps, self.view.main_step])
        return [step for step in steps if step and self.of_step(step)]


def evidence_of(analysis: Analysis) -> Evidence | None:
    if (totals := analysis.tables.get("instructions")) is None or totals.empty:
        return None
    native = totals[~totals["emulated"].astype(bool)]
    differing = [key for key in ("machine", "compiler") if native[key].nunique() > 1]
    order = {name: place for place, name in enumerate(analysis.run.study.operations)}
    cases: dict[str, int] = {}

    def rows(name: str) -> list[Row]:
        found = analysis.tables[name].to_dict("records")
        for row in found:
            keys = [key for key in differing if key == "machine" or not row.get("emulated")]
            row["case"] = ", ".join(row[key] for key in ("scheme", *keys))
            cases.setdefault(row["case"], len(cases))
        return sorted(
            found,
            key=lambda r: (cases[r["case"]], r["operation"] in END_TO_END, order[r["operation"]]),
        )

    names = ("instructions", "speedup_split", "breakdown", "hot_loops")
    return Evidence(view_of(analysis), *map(rows, names))


def known(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def where(rows: Iterable[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def distinct(rows: Iterable[Row], key: str) -> list[str]:
    return list(dict.fromkeys(row[key] for row in rows))


def first_case(rows: list[Row]) -> list[Row]:
    return where(rows, case=rows[0]["case"]) if rows else []


def target(row: Row) -> str:
    """Such as `aarch64, 256-bit vectors, emulated`."""
    bits = f"{row['vector_bits']:.0f}-bit vectors" if known(row["vector_bits"]) else ""
    name = _ARCHITECTURES.get(row["architecture"], row["architecture"])
    return ", ".join(filter(None, (name, bits, "emulated" * bool(row["emulated"]))))


def builds_of(evidence: Evidence, rows: list[Row]) -> dict[tuple[str, str], Row]:
    """A row of each variant and compiler, grouped by architecture."""
    variants, architectures = (
        evidence.view.analysis.run.study.variants,
        distinct(rows, "architecture"),
    )
    ordered = sorted(
        rows, key=lambda r: (architectures.index(r["architecture"]), variants.index(r["variant"]))
    )
    return {(row["variant"], row["compiler"]): row for row in ordered}
