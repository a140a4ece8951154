"""Downloads, images and builds, kept outside run folders and checked before each use.

The lock only saves work. Some file systems have none, and others lock within one host only.
"""

import errno
import json
import os
import shutil
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint, sha256_file, slug, temporary_name, write_atomically
from pqcycles.util.locks import locked
from pqcycles.util.places import cache_folder

_INVENTORY = ".inventory.json"
_ABANDONED_SECONDS = 86_400
_FULL_BYTES = 2**20
_LARGE_BYTES = 2**24
_TRUSTED_SECONDS = 3600  # then an entry is read again, in case the disk itself has failed
_COARSEST_TIMESTAMP_SECONDS = 2


def entry_path(kind: str, key: str) -> Path:
    return cache_folder() / kind / key


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """Returns the entry's folder. If it is missing or damaged, `make` first fills an empty one."""
    entry = entry_path(kind, key)
    lock = cache_folder() / "locks" / f"{kind}-{key}"
    with locked(lock) as held:
        if not _is_still_intact(entry, Path(f"{lock}.{_host()}.checked")):
            _remove_abandoned(entry, locked_here=held)
            _make(entry, make)
    return entry


def recorded_sha256(entry: Path, name: str) -> str:
    return str(json.loads((entry / _INVENTORY).read_bytes())[name])


def _describe(path: str) -> str:
    return "-> " + os.readlink(path) if os.path.islink(path) else sha256_file(Path(path))


def _is_intact(entry: Path) -> bool:
    try:
        inventory = json.loads((entry / _INVENTORY).read_bytes())
        return bool(inventory) and all(
            _describe(f"{entry}/{name}") == expected for name, expected in inventory.items()
        )
    except (OSError, ValueError, AttributeError):
        return False


def _is_still_intact(entry: Path, note: Path) -> bool:
    """A large entry that this host has just checked is not hashed again while it is untouched."""
    state = _state_if_large(entry)  # first, so that a change during the hashing voids the note
    with suppress(OSError):
        if state and note.read_bytes() == state:
            return True
    if (is_intact := _is_intact(entry)) and state:
        with suppress(OSError):
            note.write_bytes(state)
    return is_intact


def _state_if_large(entry: Path) -> bytes | None:
    """Differs after any write, since no program can set a file's ctime, and also every hour."""
    now = time.time()
    try:
        names = [_INVENTORY, *json.loads((entry / _INVENTORY).read_bytes())]
        files = [os.lstat(f"{entry}/{name}") for name in names]
    except (OSError, ValueError, TypeError):
        return None
    # A write to a file this new might leave its ctime as it is.
    is_new = max(file.st_ctime for file in files) > now - _COARSEST_TIMESTAMP_SECONDS
    if is_new or sum(file.st_size for file in files) < _LARGE_BYTES:
        return None
    versions = [(f.st_dev, f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in files]
    return fingerprint(now // _TRUSTED_SECONDS, versions).encode()


def _staging_name(entry: Path) -> Path:
    return temporary_name(entry.with_name(f"{entry.name}.{_host()}"))


def _host() -> str:
    return slug(socket.gethostname()).replace(".", "_")


def _remove_abandoned(entry: Path, *, locked_here: bool) -> None:
    """Removes the staging folders of killed runs, but none that another run may be filling."""
    for stage in entry.parent.glob(f".{entry.name}.*.partial"):
        with suppress(OSError):
            is_ours = locked_here and stage.name.startswith(f".{entry.name}.{_host()}.")
            if is_ours or time.time() - stage.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(stage)


def _make(entry: Path, make: Callable[[Path], None]) -> None:
    stage = _staging_name(entry)
    stage.mkdir(parents=True)
    try:
        make(stage)
        inventory = {
            os.path.relpath(path, stage): _describe(path)
            for folder, _, names in os.walk(stage)
            for path in (f"{folder}/{name}" for name in names)
        }
        write_atomically(stage / _INVENTORY, json.dumps(inventory).encode())
        _publish(stage, entry)
    except (OSError, Failure):
        # Programs that copy into the cache report this in many ways, often with the source's path.
        if shutil.disk_usage(entry.parent).free < _FULL_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(cache_folder())) from None
        raise
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _publish(stage: Path, entry: Path) -> None:
    """The first intact entry wins, because another run may already be using it."""
    while True:
        try:
            stage.rename(entry)  # atomic, and it fails if the entry has any file
            return
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
                raise
        if _is_intact(entry):
            return
        discarded = _staging_name(entry)
        discarded.mkdir()
        with suppress(FileNotFoundError):  # another run has just moved it
            entry.rename(discarded / "damaged")
        shutil.rmtree(discarded, ignore_errors=True)
