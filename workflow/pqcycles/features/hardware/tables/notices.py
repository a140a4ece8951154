"""What a reader of counters.csv and energy.csv must be told."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.context import AnalysisContext
from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.features.hardware.stored import unavailable_reasons
from pqcycles.util.grouping import grouped
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)


def counter_notices(context: AnalysisContext, counters: pd.DataFrame) -> Iterator[Notice]:
    yield from _unavailable(context, COUNTERS)
    if lost := int(counters["multiplexed_windows"].sum()):
        yield Notice("note", COUNTERS, _WORDS.multiplexed, readings=lost)


def energy_notices(context: AnalysisContext, energy: pd.DataFrame) -> Iterator[Notice]:
    yield from _unavailable(context, ENERGY)
    trees = {str(job.found.get("other_tree", "")) for _, job in context.jobs_of(ENERGY)}
    for tree in sorted(filter(None, trees)):
        yield Notice("warning", ENERGY, _WORDS.other_tree, tree=tree)
    if noisy := (energy["quality"] == "noisy").sum():
        yield Notice("warning", ENERGY, _WORDS.noisy_energy, noisy=noisy, total=len(energy))


def _unavailable(context: AnalysisContext, name: str) -> Iterator[Notice]:
    refusals = (
        (machine, why, what)
        for machine, job in context.jobs_of(name)
        for what, why in unavailable_reasons(job).items()
    )
    for (machine, why), own in grouped(refusals, lambda refusal: refusal[:2]).items():
        what = ", ".join(dict.fromkeys(what for _, _, what in own))
        yield Notice("note", name, _WORDS.unavailable, of=name, machine=machine, what=what, why=why)
