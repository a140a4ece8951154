"""Checks that a run folder can be used, and locks it for one run at a time."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.errors import BadInput
from pqcycles.util.locks import locked
from pqcycles.util.places import cache_folder


def folder_name(study_name: str) -> str:
    """Safe as a file's name. It keeps the letters of every script."""
    safe = re.sub(r"(?:[^\w.\-\x80-\U0010ffff]|\s)+", "_", study_name.replace("+", "plus"))
    return safe[:80].encode()[:160].decode(errors="ignore").lstrip(".") or "study"


def default_folder(study_name: str) -> Path:
    return Path("results", folder_name(study_name))


def require_writable(folder: Path, what: str, fix: str) -> None:
    """Does not create the folder, so that a refusal leaves nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise BadInput(f"{folder}: the {what} is not writable ({error.strerror}). {fix}") from None


def require_writable_cache() -> None:
    require_writable(cache_folder(), "cache", "Set PQCYCLES_CACHE to another folder.")


@contextmanager
def lock_run_folder(folder: RunFolder) -> Iterator[None]:
    def refuse() -> None:
        raise BadInput(
            f"{folder.path}: another run is using this folder. Wait for it, or choose another with --out."
        )

    with locked(folder.work / "lock", when_busy=refuse):
        yield
