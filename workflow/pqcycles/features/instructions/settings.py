"""Plans the pass that counts instructions."""

from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.study import Study

_METHOD = 1  # raise it when a change to counting/ makes earlier counts wrong
_SECONDS_A_BUILD = 120  # to count it, and compile it again for its remarks
_USUAL_VARIANTS = 4


def counting_pass(study: Study) -> PassRecord:
    builds = (len(study.variants or ()) or _USUAL_VARIANTS) * len(study.compilers or [None])
    return PassRecord(
        settings={"method": _METHOD},
        every_job=False,
        seconds=_SECONDS_A_BUILD * builds,
        emulates=True,
    )
