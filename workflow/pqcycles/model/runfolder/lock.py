"""Checks that a run folder can be used, and locks it for one run at a time."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.errors import BadInput
from pqcycles.util.files import slug
from pqcycles.util.locks import locked
from pqcycles.util.places import cache_folder


def default_folder(study_name: str) -> Path:
    return Path("results", slug(study_name).lstrip(".") or "study")


def require_writable(folder: Path, what: str, fix: str) -> None:
    """Does not create the folder, so that a refusal leaves nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise BadInput(f"{folder}: the {what} is not writable ({error.strerror}). {fix}") from None


def require_writable_cache() -> None:
    require_writable(cache_folder(), "cache", "Set PQCYCLES_CACHE to another folder.")


def require_usable(folder: RunFolder) -> None:
    require_writable(folder.path, "output folder", "Choose another with --out.")
    if folder.record_file.exists():
        if folder.record().imports:
            raise BadInput(
                f"{folder.path}: it holds imported results, which are never mixed with a run's. "
                "Choose another folder with --out."
            )
    elif not folder.work.exists():
        page = folder.path / "report.html"
        for path in (folder.paper, page, folder.tables, folder.figures, folder.inputs):
            if path.exists():
                raise BadInput(
                    f"{folder.path}: not a run folder, and a run would overwrite its {path.name}. "
                    "Choose another with --out."
                )


@contextmanager
def lock_run_folder(folder: RunFolder) -> Iterator[None]:
    def refuse() -> None:
        raise BadInput(
            f"{folder.path}: another run is using this folder. Wait for it, or choose another with --out."
        )

    with locked(folder.work / "lock", when_busy=refuse):
        yield
