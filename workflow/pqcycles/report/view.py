"""The analysis, arranged for comparing variants.

A *setting* is a machine with a compiler, and a *case* is a scheme in a setting. Cases are shown
side by side and never pooled. Each frame here has both as labels that name only what differs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from pqcycles.analysis.factors import TOTAL
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import machine_statistics
from pqcycles.model.manifest import END_TO_END
from pqcycles.model.names import UNKNOWN, UNNAMED
from pqcycles.model.variant import CONTROL
from pqcycles.util.files import slug
from pqcycles.util.numbers import listed

Made = TypeVar("Made")

MOST_CASES = 6  # that one figure can tell apart by colour


class Step(NamedTuple):
    baseline: str
    variant: str
    gain: str  # what the variant adds to the baseline; empty if it does not say

    def __str__(self) -> str:
        return f"{self.variant} over {self.baseline}"

    def of(self, speedups: pd.DataFrame) -> pd.DataFrame:
        chosen = (speedups["baseline"] == self.baseline) & (speedups["variant"] == self.variant)
        return speedups[chosen]


@dataclass(frozen=True)
class View:
    analysis: Analysis
    costs: pd.DataFrame  # summary.csv without the control
    speedups: pd.DataFrame  # those that are numbers, with their `unit`
    factors: pd.DataFrame
    control: pd.DataFrame
    steps: list[Step]  # from each variant to the next
    main_step: Step | None

    @property
    def main(self) -> pd.DataFrame:
        return self.main_step.of(self.speedups) if self.main_step else self.speedups.iloc[:0]

    @property
    def varying(self) -> pd.DataFrame:
        return self.costs[self.costs["varies"].astype(bool)]

    @property
    def tailed(self) -> pd.DataFrame:
        """The costs that vary, and the other end-to-end costs of their schemes: a reader who knows
        of one long tail will ask about the rest."""
        declared = [scheme.name for scheme in self.analysis.run.schemes if scheme.varies]
        rows = self.costs[self.costs["p90"].notna()]
        beside = rows["scheme"].isin([*declared, *self.varying["scheme"]])
        return rows[rows["varies"].astype(bool) | (beside & rows["operation"].isin(END_TO_END))]

    @property
    def many(self) -> bool:
        """Whether there are too many schemes to give each a colour or a panel."""
        return self.speedups["scheme"].nunique() > MOST_CASES

    @property
    def statistic(self) -> str:
        return "least mean" if self.analysis.run.method.protocol == "min-of-means" else "median"

    def statistic_of(self, rows: pd.DataFrame) -> str:
        """Imported results may have only means, or be ratios that do not say."""
        if not self.analysis.run.imports:
            return self.statistic
        known = machine_statistics(self.costs)
        return " or ".join(dict.fromkeys(known[m] for m in unique(rows["machine"]) if m in known))

    def operations(self, rows: pd.DataFrame) -> list[str]:
        """Those of `rows`, inner ones first, and otherwise in the study's order."""
        present = unique(rows["operation"])
        ordered = [name for name in self.analysis.run.study.operations if name in present]
        return sorted(dict.fromkeys([*ordered, *present]), key=lambda name: name in END_TO_END)

    def processor(self, machine: str) -> str:
        jobs = self.analysis.machines.get(machine)
        if not jobs or not jobs[0].cpu_model:
            return "an unnamed machine" if machine == UNNAMED else machine
        return jobs[0].cpu_model + f" [{machine}]" * (len(self.analysis.machines) > 1)

    def where(self, rows: pd.DataFrame) -> str:
        machines = unique(rows["machine"])
        named = [self.processor(machine) for machine in machines] if len(machines) < 3 else machines
        return f"{listed(named)}{with_compilers(rows)}"

    def ratio_of(self, rows: pd.DataFrame) -> str:
        units = " or ".join(unique(rows["unit"].dropna()))
        return f"ratio of {self.statistic_of(rows)} {units}" if units else "as the file gives it"


def with_compilers(rows: pd.DataFrame) -> str:
    """Imported results need not name theirs."""
    return "" if (rows["compiler"] == UNKNOWN).all() else f" with {listed(rows['compiler'])}"


def unique(values: "pd.Series[str]") -> list[str]:
    return list(dict.fromkeys(values))


def end_to_end(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["operation"].isin(END_TO_END)]


def by(rows: pd.DataFrame, column: str) -> list[tuple[str, pd.DataFrame]]:
    return [(str(key), group) for key, group in rows.groupby(column, sort=False)]


def sheets(name: str, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """All cases in one figure if they fit and share a unit, or else a figure for each setting."""
    fit = rows["case"].nunique() <= MOST_CASES and rows["unit"].nunique() == 1
    settings = by(rows, "setting")
    if fit or len(settings) == 1:
        yield name, rows
        return
    for number, (setting, own) in enumerate(settings, start=1):
        yield f"{name}.{number}-{slug(setting)}", own.assign(case=own["scheme"])


def pages(
    name: str, rows: pd.DataFrame, column: str, most: int
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Even parts, each with at most `most` values of `column`."""
    values = unique(rows[column])
    count = -(-len(values) // most)
    for number in range(count):
        own = values[number * len(values) // count : (number + 1) * len(values) // count]
        yield (f"{name}.{number + 1}" if count > 1 else name), rows[rows[column].isin(own)]


def view_of(analysis: Analysis) -> View:
    summary = analysis.tables["summary"]
    both = (summary, analysis.tables["speedups"])  # imported ratios come without costs
    differing = [k for k in ("machine", "compiler") if len({v for t in both for v in t[k]}) > 1]
    units = dict(zip(summary["machine"], summary["unit"], strict=True))
    places = {scheme.name: place for place, scheme in enumerate(analysis.run.schemes)}

    def labelled(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.sort_values("scheme", key=lambda names: names.map(places), kind="stable")
        keys = rows[["scheme", *differing]].to_numpy().tolist()
        return rows.assign(
            case=pd.array([", ".join(key) for key in keys], dtype=object),
            setting=pd.array([", ".join(key[1:]) for key in keys], dtype=object),
            unit=rows["machine"].map(units),
        )

    def ratios(name: str) -> pd.DataFrame:
        values = analysis.tables[name]["speedup"].astype(float)
        return labelled(analysis.tables[name][np.isfinite(values) & (values > 0)])

    compared, factors = ratios("speedups"), ratios("factors")
    pairs = factors[factors["factor"] != TOTAL][["baseline", "variant"]].drop_duplicates()
    order = analysis.run.study.variants
    steps = sorted(
        (_step(analysis, baseline, variant) for baseline, variant in pairs.to_numpy()),
        key=lambda step: (order.index(step.variant), -order.index(step.baseline)),
    )
    speedups = compared[compared["variant"] != CONTROL]
    return View(
        analysis,
        costs=labelled(summary[summary["variant"] != CONTROL]),
        speedups=speedups,
        factors=factors,
        control=compared[compared["variant"] == CONTROL],
        steps=steps,
        main_step=_main_step(analysis, speedups, steps),
    )


def _step(analysis: Analysis, baseline: str, variant: str) -> Step:
    return Step(baseline, variant, analysis.run.variants[variant].gain_over.get(baseline, ""))


def _main_step(analysis: Analysis, speedups: pd.DataFrame, steps: list[Step]) -> Step | None:
    """The comparison that the study is about: best one between different sources, then one that
    a variant gives a name to, then one that most schemes have, then the last."""
    sources = {(b.scheme, b.variant): b.implementation for b in analysis.run.builds}
    named = [
        _step(analysis, baseline, variant)
        for variant, record in analysis.run.variants.items()
        for baseline in record.gain_over
    ]

    def rank(step: Step) -> tuple[bool, bool, int]:
        schemes = unique(step.of(speedups)["scheme"])
        rewritten = any(sources[s, step.baseline] != sources[s, step.variant] for s in schemes)
        return rewritten, bool(step.gain), len(schemes)

    timed = [step for step in (*named, *steps) if not step.of(speedups).empty]
    return max(reversed(timed), key=rank, default=None)


def of_view(make: Callable[[View], Made]) -> Callable[[Analysis], Made]:
    return lambda analysis: make(view_of(analysis))
