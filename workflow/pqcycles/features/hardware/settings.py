"""The study keys `counters` and `energy`."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field, PlainValidator, TypeAdapter

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.names import folded, match_all
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study
from pqcycles.model.typed import Typed
from pqcycles.model.values import Integer, Names, SecondsWithUnit

COUNTERS, ENERGY = "counters", "energy"  # the names of the passes


class Event(NamedTuple):
    """An event, as perf_event_open(2) numbers it."""

    type: int
    config: int
    column: str
    never_zero: bool = False  # so a zero means that the counter is a dummy


_HARDWARE, _SOFTWARE, _CACHE = 0, 1, 3
_READ_MISSES = 1 << 16
EVENTS = {
    "cycles": Event(_HARDWARE, 0, "cycles", never_zero=True),
    "instructions": Event(_HARDWARE, 1, "instructions", never_zero=True),
    "l1d-misses": Event(_CACHE, 0 | _READ_MISSES, "l1d_misses"),
    "l1i-misses": Event(_CACHE, 1 | _READ_MISSES, "l1i_misses"),
    "llc-misses": Event(_CACHE, 2 | _READ_MISSES, "llc_misses"),
    "branches": Event(_HARDWARE, 4, "branches", never_zero=True),
    "branch-misses": Event(_HARDWARE, 5, "branch_misses"),
    "task-clock": Event(_SOFTWARE, 1, "task_clock_ns", never_zero=True),
    "page-faults": Event(_SOFTWARE, 2, "page_faults"),
}
USUAL_EVENTS = ["cycles", "instructions", "l1d-misses", "llc-misses", "branch-misses"]

_SWITCH = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
_NAMES = TypeAdapter(Names)


def _switch(given: object) -> bool | None:
    return _SWITCH.get(folded(str(given))) if isinstance(given, bool | str) else None


def _events(given: object) -> list[str]:
    if (on := _switch(given)) is not None:
        return list(USUAL_EVENTS) if on else []
    if isinstance(given, Mapping):
        raise ValueError("write `true`, or a list of events like [cycles, instructions].")
    named = match_all("event", _NAMES.validate_python(given), EVENTS)
    return [name for name in EVENTS if name in named]  # so that their order changes nothing


class EnergySettings(Typed):
    window: Annotated[SecondsWithUnit, Field(ge=0.01, le=10)] = 0.25
    """The minimum length of a window. It is lengthened where the counter needs that."""
    rounds: Annotated[Integer, Field(ge=2, le=1000)] = 5
    """The number of fresh processes per operation."""
    budget: Annotated[SecondsWithUnit, Field(gt=0, le=86_400)] = 300
    """The time limit per scheme."""


def _energy(given: object) -> object:
    if (on := _switch(given)) is not None:
        return {} if on else None
    if not isinstance(given, Mapping | EnergySettings | None):
        raise ValueError("write `true`, or settings like {window: 500ms, rounds: 10}.")
    return given


Counters = Annotated[
    list[str], PlainValidator(_events, json_schema_input_type=bool | str | list[str])
]
Energy = Annotated[
    EnergySettings | None, BeforeValidator(_energy, json_schema_input_type=bool | EnergySettings)
]


class Keys(Study):
    counters: Counters = []
    """Also read hardware counters: true, or a list of events."""
    energy: Energy = None
    """Also measure energy with RAPL: true, or its settings."""


def _extend(plan: Plan, study: Keys, _: Catalogue) -> Plan:
    if study.counters:
        record = PassRecord(
            settings={"events": list(study.counters)}, every_job=False, seconds=study.budget
        )
        plan = plan.with_pass(COUNTERS, record)
    if energy := study.energy:
        record = PassRecord(settings=energy.model_dump(), every_job=False, seconds=energy.budget)
        plan = plan.with_pass(ENERGY, record)
    return plan


SETTINGS = Settings(Keys, _extend)
