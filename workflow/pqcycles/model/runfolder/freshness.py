"""Whether a run's tables, figures and paper are those that its data and this code would give."""

import json
from contextlib import suppress
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.util.files import fingerprint, fingerprint_files, write_atomically
from pqcycles.util.places import PACKAGE, ROOT


def _stamp(folder: RunFolder) -> Path:
    return folder.work / "reported.json"


def _state(folder: RunFolder, run: RunRecord) -> str:
    code = [
        path
        for part in ("stats", "analysis", "report", "features", "results", "importing")
        for path in (PACKAGE / part).rglob("*.py")
    ]
    data = [path for part in ("paper", "config/published") for path in (ROOT / part).rglob("*.*")]
    data += ROOT.glob("config/figures.yaml")
    data += ROOT.glob("config/handshakes.yaml")
    records = [*folder.raw.glob("*/job.json"), *folder.path.glob("builds/*/*.json")]
    return fingerprint(
        run.model_dump_json(),
        fingerprint_files(PACKAGE, code),
        fingerprint_files(ROOT, data),
        fingerprint_files(folder.path, records),
    )


def _read_stamp(folder: RunFolder) -> tuple[str, list[str]]:
    with suppress(OSError, ValueError, TypeError):
        state, files = json.loads(_stamp(folder).read_bytes())
        return state, files
    return "", []


def mark_reported(folder: RunFolder, files: list[str]) -> None:
    """Also removes what the last report wrote and this one did not, as it would be out of date."""
    for name in set(_read_stamp(folder)[1]) - set(files):
        if (path := folder.path / name).parent in (folder.tables, folder.figures):
            path.unlink(missing_ok=True)
    write_atomically(_stamp(folder), json.dumps([_state(folder, folder.record()), files]).encode())


def report_is_fresh(folder: RunFolder, run: RunRecord) -> bool:
    state, files = _read_stamp(folder)
    return (
        state == _state(folder, run)
        and all((folder.path / name).is_file() for name in ["run.json", *files])
        and folder.record() == run
    )
