"""What the two passes store. docs/reference/counters.md describes it."""

from collections.abc import Mapping

from pydantic import JsonValue

from pqcycles.model.runfolder.records import JobRecord
from pqcycles.model.runfolder.samples import RawFile
from pqcycles.util.record import Record

WINDOWS = "windows.parquet"
RAW_FILES = {
    "counters": RawFile(
        WINDOWS, "operation variant compiler event", "process count calls enabled_ns running_ns"
    ),
    "energy": RawFile(
        WINDOWS,
        "operation variant compiler domain activity",
        "process batches batch before_uj after_uj range_uj wall_ns cpu_ns other_cpus_busy",
    ),
}
_KEY = "obstacles"  # its name in format 1


class UnavailableReason(Record):
    """Why a pass could not read something. It is kept under `found` in job.json."""

    reason: str
    fix: str


def stored_reasons(reasons: Mapping[str, UnavailableReason]) -> dict[str, JsonValue]:
    return {_KEY: {name: why.model_dump() for name, why in reasons.items()}}


def unavailable_reasons(job: JobRecord) -> dict[str, UnavailableReason]:
    """By event or domain."""
    stored = job.found.get(_KEY)
    items = stored.items() if isinstance(stored, dict) else ()
    return {name: UnavailableReason.model_validate(fields) for name, fields in items}
