"""The locations of the shipped data, the user's data and the cache."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the checkout's data folders under data/.
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]
HARNESS = ROOT / "workflow" / "harness"
CACHE_VARIABLE = "PQCYCLES_CACHE"


def search_path(working_folder: Path) -> list[Path]:
    """Returns the folders that may hold kems/, sigs/ and config/, in order of precedence."""
    return list(dict.fromkeys([working_folder.resolve(), ROOT]))


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pqcycles"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a temporary folder on a file system that allows programs to run."""
    parent = Path(tempfile.gettempdir())
    if os.statvfs(parent).f_flag & os.ST_NOEXEC:
        parent = cache_folder() / "scratch"
        parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix="pqcycles-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder)
