"""The study keys of threads, and the pass that they ask for."""

from typing import Annotated, Literal

from pydantic import Field

from pqcycles.features.threads import stored
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.manifest import END_TO_END
from pqcycles.model.names import folded
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study
from pqcycles.model.values import WHOLE_NUMBERS, one_of

MAX_THREADS = 1024  # MAX_WORKERS of harness/request.h
MAX_THREAD_COUNTS = 32
Workers = Literal["threads", "processes"]
ThreadVariants = Literal["all", "fastest"]
ThreadCounts = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_THREADS)]],
    Field(min_length=1, max_length=MAX_THREAD_COUNTS),
    WHOLE_NUMBERS,
]


class Keys(Study):
    threads: ThreadCounts | None = None
    """Also run each scheme on this many threads at once."""
    workers: Annotated[Workers, one_of("kind of worker", Workers)] = "threads"
    """With `processes`, each of those threads is a process, so that none shares static data."""
    thread_variants: Annotated[ThreadVariants, one_of("choice", ThreadVariants)] = "all"
    """Which of a scheme's variants run on threads."""


def _extend(plan: Plan, study: Keys, _: Catalogue) -> Plan:
    if not study.threads:
        return plan
    operations = sorted(END_TO_END.intersection(map(folded, study.operations or END_TO_END)))
    if not operations:
        raise ValueError(
            "`threads` runs end-to-end operations, and `operations` has only inner ones. "
            "Add keygen or another end-to-end operation, or remove `threads`."
        )
    settings = stored.Settings(
        threads=sorted({1, *study.threads}),
        workers=study.workers,
        variants=study.thread_variants,
        operations=operations,  # the experiment `all` mixes them
        counts=stored.Counts.model_validate(dict(study.counts)),
    )
    record = PassRecord(
        settings=settings.model_dump(),
        seconds=study.budget,
        cheapest_first=study.thread_variants == "fastest",
    )
    plan = plan.with_pass(stored.PASS, record)
    needs = {"hardware_threads": True, "workers": max(settings.threads)}
    submission = plan.submission.model_copy(update=needs)
    return plan.model_copy(update={"submission": submission})


SETTINGS = Settings(Keys, _extend)
