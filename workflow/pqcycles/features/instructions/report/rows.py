"""The tables of instruction counts, labelled and ordered for display."""

from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.rows import Row, each_row
from pqcycles.model.manifest import END_TO_END
from pqcycles.report.frames import finite, first, having, in_order, unique, where
from pqcycles.report.view import Step, View
from pqcycles.wording.labels import label

_ARCHITECTURES = {"x86_64": "x86-64", "riscv64": "RISC-V"}


@dataclass(frozen=True)
class Counts:
    """Every row has a `case`, which labels its scheme, and its machine and compiler if the run has several."""

    view: View
    totals: pd.DataFrame
    split: pd.DataFrame
    breakdown: pd.DataFrame
    loops: pd.DataFrame

    @property
    def counted(self) -> pd.DataFrame:
        return finite(self.totals, "instructions")

    @property
    def native(self) -> pd.DataFrame:
        return where(self.totals, emulated=False)

    @property
    def across_architectures(self) -> pd.DataFrame:
        """From the first machine only, as counts do not depend on the machine."""
        rows = self.counted
        if rows["architecture"].nunique() < 2 and having(rows, "emulated").empty:
            return rows.head(0)
        return where(rows, machine=first(rows, "machine"))

    def of_step(self, step: Step) -> pd.DataFrame:
        rows = finite(step.of(self.split), "instruction_ratio")
        return rows[rows["speedup"] > 0].assign(step=str(step))

    @property
    def steps(self) -> pd.DataFrame:
        """The speedups from each variant to the next, and those of the study's main comparison."""
        steps = dict.fromkeys([*self.view.steps, self.view.main_step])
        parts = [self.of_step(step) for step in steps if step]
        return in_order(pd.concat(parts), "case") if parts else self.split.head(0).assign(step="")

    def builds(self, rows: pd.DataFrame) -> list[Row]:
        """One row per variant and compiler, grouped by architecture. The column `which` names the
        compiler if the variant has several."""
        ordered = in_order(rows, "variant", self.view.run.study.variants)
        ordered = in_order(ordered, "architecture", rows["architecture"])
        builds = ordered.drop_duplicates(["variant", "compiler"])
        several = builds.duplicated("variant", keep=False)
        return each_row(
            builds.assign(which=(", " + builds["compiler"].map(label)).where(several, ""))
        )


def counts_of(view: View) -> Counts | None:
    if (totals := view.table("instructions")).empty:
        return None
    native = where(totals, emulated=False)
    keys = ["scheme", *(key for key in ("machine", "compiler") if native[key].nunique() > 1)]
    operations = sorted(view.run.study.operations, key=lambda name: name in END_TO_END)

    def case(row: Row) -> str:
        own = (key for key in keys if key != "compiler" or not row.get("emulated"))
        return ", ".join(label(row[key]) for key in own)

    cases = unique(map(case, each_row(totals)))

    def labelled(name: str) -> pd.DataFrame:
        rows = view.tables[name]
        rows = rows.assign(case=list(map(case, each_row(rows))))
        return in_order(in_order(rows, "operation", operations), "case", cases)

    names = ("instructions", "speedup_split", "breakdown", "hot_loops")
    return Counts(view, *map(labelled, names))


def first_case(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["case"].isin(rows["case"].head(1))]


def target(row: Row) -> str:
    """Such as `aarch64, 256-bit vectors, emulated`."""
    name = _ARCHITECTURES.get(row["architecture"], row["architecture"])
    bits: str = f", {row['vector_bits']:.0f}-bit vectors" if pd.notna(row["vector_bits"]) else ""
    return f"{name}{bits}, emulated" if row["emulated"] else f"{name}{bits}"
