"""Why a pass could not read something, as it is kept under `found` in job.json."""

from collections.abc import Mapping

from pydantic import JsonValue

from pqcycles.model.runfolder.records import JobRecord
from pqcycles.util.record import Record

_KEY = "obstacles"  # its name in format 1


class UnavailableReason(Record):
    reason: str
    fix: str


def stored_reasons(reasons: Mapping[str, UnavailableReason]) -> dict[str, JsonValue]:
    return {_KEY: {name: why.model_dump() for name, why in reasons.items()}}


def unavailable_reasons(job: JobRecord) -> dict[str, UnavailableReason]:
    """By event or domain."""
    stored = job.found.get(_KEY)
    items = stored.items() if isinstance(stored, dict) else ()
    return {name: UnavailableReason.model_validate(fields) for name, fields in items}
