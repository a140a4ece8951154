"""Why a pass could not read something, as it is kept under `found` in job.json."""

from collections.abc import Mapping

from pydantic import JsonValue

from pqcycles.model.runfolder.records import JobRecord
from pqcycles.util.record import Record

WINDOWS = "windows.parquet"  # the raw file of the passes `counters` and `energy`


class Obstacle(Record):
    reason: str
    fix: str


def stored_obstacles(obstacles: Mapping[str, Obstacle]) -> dict[str, JsonValue]:
    return {"obstacles": {name: obstacle.model_dump() for name, obstacle in obstacles.items()}}


def obstacles_of(job: JobRecord) -> dict[str, Obstacle]:
    """By event or domain."""
    stored = job.found.get("obstacles")
    items = stored.items() if isinstance(stored, dict) else ()
    return {name: Obstacle.model_validate(fields) for name, fields in items}
