"""Extracts tar and zip archives within size limits, and never writes outside the target folder."""

import bz2
import gzip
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
from typing import IO, Any, cast

_MAX_READ = 2**20
_MAX_PATH_LENGTH = 1024
_MAX_PATH_PARTS = 64
_CLASHES = (FileExistsError, IsADirectoryError, NotADirectoryError)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError)


class Damaged(Exception):
    """The file is not a complete archive."""


class TooLarge(Exception):
    """The archive exceeds the limit on files or bytes."""


class BadMember(Exception):
    def __init__(self, name: object, cause: str = "") -> None:
        cause = cause or "leads outside the archive's folder or through a link"
        super().__init__(f"{str(name)[:200]!r} {cause}")


@dataclass(frozen=True)
class _Member:
    name: str
    size: int = 0
    content: Callable[[], IO[bytes] | None] | None = None
    link_target: str | None = None
    is_hard_link: bool = False
    is_plain: bool = True  # an ordinary file or a folder


class Extractor:
    """Extracts archives under `root`. The limits apply to all of them together.

    With `strict`, only a tar of plain files with distinct names is accepted.
    """

    def __init__(self, root: Path, max_files: int, max_bytes: int, *, strict: bool = False) -> None:
        self._root, self._strict = root.resolve(), strict
        self._files_left, self._bytes_left = max_files, max_bytes
        self._links: dict[Path, str] = {}

    def extract(self, archive: Path, folder: Path) -> list[Path]:
        """Returns the files that it wrote. Links are left for `make_links`."""
        try:
            written = [self._write(member, folder.resolve()) for member in self._members(archive)]
        except (*_DAMAGE, OSError, RuntimeError) as error:  # RuntimeError: a zip with a password
            if isinstance(error, OSError) and error.errno:  # such as a full disk
                raise
            raise Damaged(str(error).partition("\n")[0]) from None
        return list(dict.fromkeys(filter(None, written)))

    def make_links(self) -> None:
        """Call this last, so that no file is ever written through a link."""
        for path, target in self._links.items():
            if os.path.lexists(path) or any(parent in self._links for parent in path.parents):
                raise BadMember(path.relative_to(self._root))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)
        for path in self._links:
            if not Path(os.path.realpath(path)).is_relative_to(self._root):
                raise BadMember(path.relative_to(self._root))

    def _require_room(self, files: int, size: int) -> None:
        if files > self._files_left or not 0 <= size <= self._bytes_left:
            raise TooLarge

    def _write(self, member: _Member, folder: Path) -> Path | None:
        self._require_room(1, member.size)
        self._files_left -= 1
        self._bytes_left -= member.size
        path = _path_inside(folder, member.name)
        if self._strict and not member.is_plain:
            raise BadMember(member.name, "is a link, or something else that is not a plain file")
        if (target := member.link_target) is not None:
            if member.is_hard_link:
                target = os.path.relpath(_path_inside(folder, target), path.parent)
            self._links[path] = target
        if not member.content or not (content := member.content()):
            return None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with content, path.open("xb" if self._strict else "wb") as file:
                shutil.copyfileobj(content, file)
        except _CLASHES:
            raise BadMember(member.name, "uses a name that occurs twice") from None
        return path

    def _members(self, archive: Path) -> Iterator[_Member]:
        with archive.open("rb") as file:
            magic = file.read(4)
        if magic.startswith(b"PK") and not self._strict:
            with zipfile.ZipFile(archive) as zipped:
                entries = zipped.infolist()
                self._require_room(len(entries), sum(entry.file_size for entry in entries))
                yield from (_zip_member(zipped, entry) for entry in entries)
            return
        with _decompressed(archive, magic) as stream:
            bounded = _BoundedStream(stream, self._bytes_left)
            try:
                tar = tarfile.TarFile(fileobj=cast(IO[bytes], bounded))
            except tarfile.ReadError:
                raise Damaged(
                    f"it is not a {'tar' if self._strict else 'zip or tar'} file"
                ) from None
            yield from (_tar_member(tar, entry) for entry in tar)
            while self._strict and bounded.read(_MAX_READ):  # gzip's checksum comes last
                pass


class _BoundedStream:
    """Limits what tarfile reads, because it reads a header of any claimed size in one piece."""

    def __init__(self, stream: IO[bytes], max_bytes: int) -> None:
        self._stream, self._max_bytes, self._position = stream, max_bytes, 0

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _MAX_READ or self._position > self._max_bytes:
            raise TooLarge
        block = self._stream.read(size)
        self._position += len(block)
        return block

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        """Only moves forward, which is all that a zstd stream can do."""
        while position != self._position and self.read(min(position - self._position, _MAX_READ)):
            pass


def _decompressed(archive: Path, magic: bytes) -> Any:
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(archive)
    if magic.startswith(b"BZh"):
        return bz2.open(archive)
    if magic.startswith((b"\xfd7zX", b"]\0\0")):
        return lzma.open(archive)
    if magic == b"\x28\xb5\x2f\xfd":
        import pyarrow as pa

        return pa.input_stream(str(archive), "zstd")
    return archive.open("rb")


def _path_inside(folder: Path, name: str) -> Path:
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", name):
        raise BadMember(name)
    longest_part = max(len(os.fsencode(part)) for part in parts)
    if len(name) > _MAX_PATH_LENGTH or len(parts) > _MAX_PATH_PARTS or longest_part > 255:
        raise BadMember(name, "is too long a name")
    return folder.joinpath(*parts)


def _zip_member(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> _Member:
    if entry.filename.endswith(("/", "\\")):
        return _Member(entry.filename)
    if stat.S_ISLNK(entry.external_attr >> 16):
        with zipped.open(entry) as link:
            return _Member(entry.filename, link_target=os.fsdecode(link.read(1024)), is_plain=False)
    return _Member(entry.filename, entry.file_size, partial(zipped.open, entry))


def _tar_member(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> _Member:
    return _Member(
        entry.name,
        entry.size,
        content=partial(tar.extractfile, entry) if entry.isfile() else None,
        link_target=entry.linkname if entry.issym() or entry.islnk() else None,
        is_hard_link=entry.islnk(),
        is_plain=entry.isdir() or (entry.isfile() and not entry.issparse()),
    )
