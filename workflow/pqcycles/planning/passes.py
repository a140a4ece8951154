"""Which passes a study asks for besides the timing. measure/passes.py has the code of each."""

from pqcycles.features.hardware.passes import hardware_passes
from pqcycles.features.instructions.settings import counting_pass
from pqcycles.features.threads.settings import plan_threads
from pqcycles.features.threads.stored import PASS as THREADS
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.study import Study


def plan_passes(study: Study) -> dict[str, PassRecord]:
    passes: dict[str, PassRecord] = {}
    if study.instructions:
        passes["instructions"] = counting_pass(study)
    if study.threads:
        passes[THREADS] = plan_threads(study)
    return passes | hardware_passes(study)
