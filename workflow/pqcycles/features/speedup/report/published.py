"""Published speedups, matched with those that this run measured."""

import math
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from pqcycles.analysis.rows import each_row
from pqcycles.model.typed import Typed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.report.frames import by
from pqcycles.report.view import Step, View
from pqcycles.util.places import ROOT

_FOLDER = ROOT / "config" / "published"


class Publication(Typed):
    name: str
    file: str
    column: str
    baseline: str
    variant: str
    author: str
    machine: str
    operations: dict[str, list[str]] = {}
    caveat: str = ""

    @property
    def step(self) -> Step:
        return Step(self.baseline, self.variant, "")


def _ours(view: View, step: Step) -> pd.DataFrame:
    """A study that lists the two variants the other way round has the reciprocal."""
    back = Step(step.variant, step.baseline, "").of(view.speedups)
    if back.empty:
        return step.of(view.speedups)
    return back.assign(
        speedup=1 / back["speedup"], ci_low=1 / back["ci_high"], ci_high=1 / back["ci_low"]
    )


def matches(view: View) -> Iterator[tuple[Publication, pd.DataFrame]]:
    """For each publication that has any, our speedups with its `published` ones beside them."""
    index = _FOLDER / "studies.yaml"
    for entry in read_mapping(index)["studies"]:
        study = Publication.parse(entry, index)
        theirs = {
            (row["scheme"], operation): float(row[study.column])
            for row in each_row(pd.read_csv(_FOLDER / study.file))
            for operation in study.operations.get(row["operation"], [row["operation"]])
        }
        ours = _ours(view, study.step)
        keys = zip(ours["scheme"], ours["operation"], strict=True)
        both = ours.assign(published=[theirs.get(key, math.nan) for key in keys]).dropna(
            subset="published"
        )
        if not both.empty:
            names = {own: name for name, ours in study.operations.items() for own in ours}
            both = both.assign(
                published_operation=[names.get(own, own) for own in both["operation"]]
            )
            yield study, both


def same_orders(rows: pd.DataFrame) -> list[bool]:
    """For each pair of a scheme's operations, whether both studies give the same one more speedup."""
    return [
        (one["speedup"] > other["speedup"]) == (one["published"] > other["published"])
        for _, own in by(rows, "scheme")
        for one, other in combinations(each_row(own), 2)
        if one["published"] != other["published"]
    ]


def published_schemes(view: View) -> list[str]:
    return [scheme for _, rows in matches(view) for scheme in rows["scheme"]]
