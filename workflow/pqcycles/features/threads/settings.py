"""Plans the pass `threads`."""

from pqcycles.features.threads.stored import Counts, Settings
from pqcycles.model.manifest import OPERATIONS
from pqcycles.model.names import folded
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.study import Study

_WHOLE = {name for names in OPERATIONS.values() for name in names}


def whole_operations(study: Study) -> list[str]:
    """Those that threads can run. Raises ValueError if the study needs one and has none."""
    chosen = sorted(_WHOLE.intersection(map(folded, study.operations or _WHOLE)))
    if study.threads and not chosen:
        raise ValueError(
            "`threads` runs whole operations, and `operations` has only inner ones. "
            "Add keygen or another whole one, or remove `threads`."
        )
    return chosen


def plan_threads(study: Study) -> PassRecord:
    settings = Settings(
        threads=sorted({1, *(study.threads or [])}),
        workers=study.workers,
        variants=study.thread_variants,
        operations=whole_operations(study),  # the experiment `all` mixes them
        counts=Counts.model_validate(dict(study.counts)),
    )
    return PassRecord(settings=settings.model_dump(), seconds=study.budget)
