"""Corrects the standings that a stored run copied from an earlier catalogue."""

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.manifest import NOT_PURSUED
from pqcycles.model.names import folded
from pqcycles.model.runfolder.records import RunRecord, SchemeRecord
from pqcycles.util.places import ROOT

# A candidate can drop out, and `withdrawn` once stood for every way of doing so.
_MAY_BE_OUTDATED = ("candidate", "withdrawn")


def with_current_standings(run: RunRecord) -> RunRecord:
    if not any(scheme.standing in _MAY_BE_OUTDATED for scheme in run.schemes):
        return run
    current = {
        (folded(name), scheme.manifest.family): scheme.manifest.standing
        for name, scheme in Catalogue(ROOT).schemes.items()
    }

    def corrected(scheme: SchemeRecord) -> SchemeRecord:
        now = current.get((folded(scheme.name), scheme.family))
        is_outdated = scheme.standing in _MAY_BE_OUTDATED and now in NOT_PURSUED
        return scheme.model_copy(update={"standing": now}) if is_outdated else scheme

    return run.model_copy(update={"schemes": list(map(corrected, run.schemes))})
