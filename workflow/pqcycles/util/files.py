"""File hashes and atomic writes."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO


def sha256_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sha256_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(*values: object) -> str:
    """Returns a short hash of any values that JSON can represent."""
    return sha256_bytes(json.dumps(values, sort_keys=True).encode())[:16]


def fingerprint_files(root: Path, files: Iterable[Path]) -> str:
    return fingerprint(sorted((str(f.relative_to(root)), sha256_file(f)) for f in files))


def slug(text: str) -> str:
    """Makes `text` safe to use in a file name."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", text.replace("+", "plus"))[:80]


def numbered_names(name: str, separator: str) -> Iterator[str]:
    """The name itself, and then the name with 2, 3 and so on."""
    return chain([name], (f"{name}{separator}{number}" for number in count(2)))


def text_if_any(path: Path) -> str:
    return path.read_text(errors="replace") if path.is_file() else ""


def temporary_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yields a temporary file that replaces `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = temporary_name(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename not in (None, str(partial)):  # about a file that the block read
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with open_atomically(path) as file:
        file.write(content)


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
