"""Downloads, images and builds, kept outside run folders and checked before each use."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from pqcycles.util.files import sha256_file, temporary_name, write_atomically
from pqcycles.util.locks import locked
from pqcycles.util.places import cache_folder

_INVENTORY = ".inventory.json"


def entry_path(kind: str, key: str) -> Path:
    return cache_folder() / kind / key


def cached(kind: str, key: str, make: Callable[[Path], None]) -> Path:
    """Returns the entry's folder. If it is missing or damaged, `make` first fills an empty one."""
    entry = entry_path(kind, key)
    with locked(cache_folder() / "locks" / f"{kind}-{key}"):
        if not _is_intact(entry):
            _replace(entry, make)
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


def _replace(entry: Path, make: Callable[[Path], None]) -> None:
    for abandoned in entry.parent.glob(f".{entry.name}.*.partial"):
        shutil.rmtree(abandoned, ignore_errors=True)
    stage = temporary_name(entry)
    stage.mkdir(parents=True)
    try:
        make(stage)
        inventory = {
            os.path.relpath(path, stage): _describe(path)
            for folder, _, names in os.walk(stage)
            for path in (f"{folder}/{name}" for name in names)
        }
        write_atomically(stage / _INVENTORY, json.dumps(inventory).encode())
        if entry.is_dir():
            shutil.rmtree(entry)
        entry.unlink(missing_ok=True)
        stage.rename(entry)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
