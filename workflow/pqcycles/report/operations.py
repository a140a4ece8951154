"""The readable names of a run's operations, and what the inner ones mean."""

from typing import NamedTuple

from pqcycles.model.runfolder.records import RunRecord
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT


class Known(NamedTuple):
    label: str
    meaning: str = ""


def known_operations(run: RunRecord) -> dict[str, Known]:
    """An inner operation is known only if every scheme that has it means the same by it."""
    file = read_mapping(ROOT / "config" / "operations.yaml")
    known = {name: Known(label) for name, label in file["api"].items()}
    for name in run.study.operations:
        first, *others = [
            file["inner"].get(scheme.family, {}).get(name)
            for scheme in run.schemes
            if name in scheme.operations
        ] or [None]
        if first and all(first == other for other in others):
            known[name] = Known(*first)
    return known
