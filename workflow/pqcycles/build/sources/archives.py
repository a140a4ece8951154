"""Unpacks archives, which cannot write outside their folder."""

import lzma
import os
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from pqcycles.build.sources.limits import MAX_BYTES, MAX_FILES, MAX_NESTING
from pqcycles.util.errors import BadInput

_SUFFIX = re.compile(r"\.(zip|tar(\.(gz|bz2|xz|lzma|zst))?|tgz|tbz2?|txz|tzst|crate)$", re.I)
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_MAX_PATH_PARTS = 64
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError)


@dataclass(frozen=True)
class _Member:
    """A file, a link, or with neither content nor target something that is passed over."""

    name: str
    size: int = 0
    content: Callable[[], IO[bytes] | None] | None = None
    target: str | None = None
    is_hard_link: bool = False


def is_archive_name(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def unpack_tar(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
    except (tarfile.TarError, EOFError) as error:
        raise BadInput(f"{archive}: cannot be unpacked: {error}.") from None


def unpack_archive(archive: Path, folder: Path, label: str) -> None:
    """An archive inside it becomes a folder of the same name, without the suffix."""
    folder.mkdir()
    unpacking = _Unpacking(folder.resolve())
    unpacking.unpack(archive, folder.resolve(), label, nesting=0)
    unpacking.make_links(label)


class _Unpacking:
    """Links are made last, so that no file is ever written through one."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._files = self._bytes = 0
        self._links: dict[Path, str] = {}

    def unpack(self, archive: Path, folder: Path, label: str, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise BadInput(f"{label}: archives are nested deeper than the limit of {MAX_NESTING}.")
        inner: dict[Path, None] = {}
        try:
            for member in _members(archive, partial(self._require_room, label)):
                self._require_room(label, 1, member.size)
                self._files, self._bytes = self._files + 1, self._bytes + member.size
                path = _inside(folder, member.name, label)
                if member.target is not None:
                    base = _inside(folder, member.target, label) if member.is_hard_link else None
                    self._links[path] = (
                        os.path.relpath(base, path.parent) if base else member.target
                    )
                elif member.content and (content := member.content()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with content, path.open("wb") as file:
                        shutil.copyfileobj(content, file)
                    if is_archive_name(path.name) and not path.name.startswith("."):
                        inner[path] = None
        except (*_DAMAGE, OSError, RuntimeError) as error:  # RuntimeError: a zip with a password
            if isinstance(error, OSError) and error.errno and not _is_its_fault(error):
                raise
            cause = "it is neither zip nor tar" if _is_unknown(error) else str(error).split("\n")[0]
            raise BadInput(
                f"{label}: cannot be unpacked: {cause}. Get it again, or give the unpacked folder."
            ) from None
        for path in inner:
            beside = path.with_name(_SUFFIX.sub("", path.name))
            if not beside.exists():  # else it is there unpacked already
                self.unpack(path, beside, f"{label}: {path.name}", nesting + 1)
            path.unlink()

    def _require_room(self, label: str, files: int, size: int) -> None:
        if self._files + files > MAX_FILES or self._bytes + size > MAX_BYTES:
            raise BadInput(
                f"{label}: it unpacks to more than the limit of {MAX_FILES:,} files or 1 GiB. "
                "Unpack it yourself, and give the folder that holds the scheme alone."
            )

    def make_links(self, label: str) -> None:
        for path, target in self._links.items():
            if os.path.lexists(path) or any(parent in self._links for parent in path.parents):
                raise _escape(label, path.relative_to(self._root))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)
        for path in self._links:
            if not Path(os.path.realpath(path)).is_relative_to(self._root):
                raise _escape(label, path.relative_to(self._root))


def _is_its_fault(error: OSError) -> bool:
    """Such as a file and a folder of one name; a full disk is not."""
    return isinstance(error, FileExistsError | IsADirectoryError | NotADirectoryError)


def _is_unknown(error: Exception) -> bool:
    return isinstance(error, tarfile.ReadError) and "could not be opened" in str(error)


def _escape(label: str, name: object) -> BadInput:
    return BadInput(
        f"{label}: {str(name)[:200]!r} leads outside the archive's folder or through a link, "
        "so the archive is refused. Pack it again without that."
    )


def _inside(folder: Path, name: str, label: str) -> Path:
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", name):
        raise _escape(label, name)
    if len(parts) > _MAX_PATH_PARTS or any(len(os.fsencode(part)) > 255 for part in parts):
        raise ValueError("a path in it is too long")
    return folder.joinpath(*parts)


def _members(archive: Path, require_room: Callable[[int, int], None]) -> Iterator[_Member]:
    with archive.open("rb") as file:
        start = file.read(4)
    if start.startswith(b"PK"):
        with zipfile.ZipFile(archive) as zipped:
            entries = zipped.infolist()
            require_room(len(entries), sum(entry.file_size for entry in entries))
            yield from (_zip_member(zipped, entry) for entry in entries)
    elif start == _ZSTANDARD:
        import pyarrow as pa

        with (
            pa.input_stream(str(archive), "zstd") as stream,
            tarfile.open(None, "r|", stream) as tar,
        ):
            yield from (_tar_member(tar, entry) for entry in tar)
    else:
        with tarfile.open(archive) as tar:
            yield from (_tar_member(tar, entry) for entry in tar)


def _zip_member(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> _Member:
    if entry.filename.endswith(("/", "\\")):
        return _Member(entry.filename)
    if stat.S_ISLNK(entry.external_attr >> 16):
        with zipped.open(entry) as link:
            return _Member(entry.filename, target=os.fsdecode(link.read(1024)))
    return _Member(entry.filename, entry.file_size, partial(zipped.open, entry))


def _tar_member(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> _Member:
    if entry.issym() or entry.islnk():
        return _Member(entry.name, target=entry.linkname, is_hard_link=entry.islnk())
    return _Member(
        entry.name, entry.size, partial(tar.extractfile, entry) if entry.isfile() else None
    )
