"""Whether a run's tables, figures and paper are those that its data and this code would give."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.files import fingerprint, fingerprint_files, sha256_bytes, write_atomically
from pqcycles.util.places import PACKAGE, ROOT
from pqcycles.util.record import Record

Part = Literal["tables", "figures", "paper"]
PARTS: tuple[Part, ...] = ("tables", "figures", "paper")  # each is made from those before it

_CODE = ("stats", "analysis", "report", "features", "results", "importing", "wording")
_DATA = ("config/published/**/*.*", "config/*.yaml")
_TEMPLATES = {"tables": ["paper/*.tex"], "figures": [], "paper": ["paper/**/*.*"]}


class Stamp(Record):
    """What one part of the report was made from, and the SHA-256 of each file that it has."""

    state: str = ""
    files: dict[str, str] = {}


def _stamp_file(folder: RunFolder, part: Part) -> Path:
    return folder.work / "reported" / f"{part}.json"


def read_stamp(folder: RunFolder, part: Part) -> Stamp:
    with suppress(OSError, BadInput):
        return Stamp.read(_stamp_file(folder, part))
    return Stamp()


def _state(folder: RunFolder, run: RunRecord, part: Part) -> str:
    code = [path for name in _CODE for path in (PACKAGE / name).rglob("*.[pj][y2]")]
    data = [path for pattern in (*_DATA, *_TEMPLATES[part]) for path in ROOT.glob(pattern)]
    records = [*folder.raw.glob("*/job.json"), *folder.path.glob("builds/*/*.json")]
    return fingerprint(
        run.model_dump_json(),
        fingerprint_files(PACKAGE, code),
        fingerprint_files(ROOT, data),
        fingerprint_files(folder.path, records),
    )


def write_files(folder: RunFolder, files: Mapping[str, bytes]) -> dict[str, str]:
    """Returns the SHA-256 of each."""
    for name, content in files.items():
        write_atomically(folder.path / name, content)
    return {name: sha256_bytes(content) for name, content in files.items()}


def mark_written(folder: RunFolder, part: Part, files: dict[str, str]) -> None:
    """Also removes the files that the part had before and no longer has."""
    for name in read_stamp(folder, part).files.keys() - files.keys():
        if (path := folder.path / name).parent in (folder.tables, folder.figures):
            path.unlink(missing_ok=True)
    Stamp(state=_state(folder, folder.record(), part), files=files).save(_stamp_file(folder, part))


def stale_parts(folder: RunFolder, run: RunRecord) -> tuple[Part, ...]:
    """The first part that is out of date or incomplete, and those that follow it."""
    if not folder.record_file.is_file() or folder.record() != run:
        return PARTS
    for index, part in enumerate(PARTS):
        stamp = read_stamp(folder, part)
        complete = all((folder.path / name).is_file() for name in stamp.files)
        if not complete or stamp.state != _state(folder, run, part):
            return PARTS[index:]
    return ()


def report_is_fresh(folder: RunFolder, run: RunRecord) -> bool:
    return not stale_parts(folder, run)
