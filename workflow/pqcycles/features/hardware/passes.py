"""The passes that read hardware counters and energy."""

from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.study import Study


def hardware_passes(study: Study) -> dict[str, PassRecord]:
    passes = {}
    if study.counters:
        passes[COUNTERS] = PassRecord(
            settings={"events": list(study.counters)}, every_job=False, seconds=study.budget
        )
    if study.energy:
        passes[ENERGY] = PassRecord(
            settings=study.energy.model_dump(), every_job=False, seconds=study.energy.budget
        )
    return passes
