"""The study key `instructions`, and the pass that it asks for."""

from pqcycles.features.instructions.stored import PASS
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study

_METHOD = 1  # raise it when a change to measure/ makes earlier counts wrong
_SECONDS_PER_BUILD = 120  # to count it, and compile it again for its remarks
_USUAL_VARIANTS = 4


class Keys(Study):
    instructions: bool = False
    """Also count the instructions that each operation executes."""


def _extend(plan: Plan, study: Keys, _: Catalogue) -> Plan:
    if not study.instructions:
        return plan
    builds = (len(study.variants or ()) or _USUAL_VARIANTS) * len(study.compilers or [None])
    record = PassRecord(
        settings={"method": _METHOD},
        every_job=False,
        seconds=_SECONDS_PER_BUILD * builds,
        emulates=True,
    )
    return plan.with_pass(PASS, record)


SETTINGS = Settings(Keys, _extend)
