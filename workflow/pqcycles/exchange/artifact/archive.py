"""The archive's format: plain files in one folder, with no time, owner or name of its own."""

import gzip
import io
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, cast

from pqcycles.util.errors import BadInput
from pqcycles.util.files import temporary_name

MAX_FILES = 200_000
MAX_BYTES = 16 * 2**30
# Beyond the allowance, it may unpack to this many times its own size. A real one takes about three.
MAX_EXPANSION = 100
EXPANSION_ALLOWANCE = 256 * 2**20
_LIMITS = f"{MAX_FILES:,} files, 16 GiB, or 256 MiB and {MAX_EXPANSION} times its own size"
_LONGEST_READ = 2**20
_LONGEST_NAME = 1024
_GZIP = b"\x1f\x8b"


def write_archive(out: Path, top: str, members: Mapping[str, Path]) -> None:
    """The same members give the same bytes."""
    if len(members) > MAX_FILES or sum(f.stat().st_size for f in members.values()) > MAX_BYTES:
        raise BadInput(
            f"{out}: it would pass the limit of {_LIMITS}. Leave out --image or --sources."
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = temporary_name(out)
    try:
        with (
            partial.open("wb") as file,
            gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
            tarfile.open(fileobj=packed, mode="w", format=tarfile.PAX_FORMAT) as tar,
        ):
            for name, path in sorted(members.items()):
                entry = tarfile.TarInfo(f"{top}/{name}")
                entry.size, entry.mode = path.stat().st_size, 0o644
                with path.open("rb") as content:
                    tar.addfile(entry, content)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


class _Bounded:
    """tarfile reads a header whole, whatever size it claims."""

    def __init__(self, stream: io.BufferedIOBase, most: int) -> None:
        self._stream, self._most = stream, most
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _LONGEST_READ or self.tell() > self._most:
            raise _TooLarge
        return self._stream.read(size)


class _TooLarge(Exception):
    pass


def unpack(archive: Path, into: Path) -> Path:
    """The folder that holds run.json. Only plain files are made, and only inside `into`."""
    most = min(MAX_BYTES, EXPANSION_ALLOWANCE + MAX_EXPANSION * archive.stat().st_size)
    try:
        with archive.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP else file
            bounded = _Bounded(stream, most)
            with tarfile.open(fileobj=cast(IO[bytes], bounded), mode="r:") as tar:
                for count, entry in enumerate(tar, start=1):
                    if count > MAX_FILES or entry.offset_data + entry.size > most:
                        raise _TooLarge
                    _extract(tar, entry, into, archive)
            while bounded.read(_LONGEST_READ):  # gzip's checksum comes last
                pass
    except _TooLarge:
        raise BadInput(
            f"{archive}: it unpacks to more than the limit of {_LIMITS}. "
            "If you trust it, unpack it yourself and give the folder."
        ) from None
    except (
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        ValueError,
        RecursionError,
    ) as error:
        raise BadInput(
            f"{archive}: not a whole .tar.gz archive ({error}). "
            "Get it again, or give a run folder or what `pqcycles pack` wrote."
        ) from None
    records = [*into.glob("run.json")] or [*into.glob("*/run.json")]
    if len(records) != 1 or any(
        path.parent == into != records[0].parent != path for path in into.glob("[!.]*")
    ):
        raise BadInput(
            f"{archive}: it must hold one folder with a run.json, and nothing else. "
            "Give what `pqcycles pack` wrote."
        )
    return records[0].parent


def _extract(tar: tarfile.TarFile, entry: tarfile.TarInfo, into: Path, archive: Path) -> None:
    def refuse(cause: str) -> BadInput:
        return BadInput(
            f"{archive}: {entry.name[:200]!r} {cause}, so the archive is refused. "
            "`pqcycles pack` writes no such thing; ask for the archive again."
        )

    parts = entry.name.split("/")
    if entry.name.startswith("/") or ".." in parts:
        raise refuse("leads outside its folder")
    if len(entry.name) > _LONGEST_NAME or any(len(os.fsencode(part)) > 255 for part in parts):
        raise refuse("is too long a name")
    if entry.isdir():
        return
    if not entry.isreg() or entry.issparse() or entry.size < 0:
        raise refuse("is a link, or something else that is not a plain file")
    path = into.joinpath(*parts)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            shutil.copyfileobj(cast(IO[bytes], tar.extractfile(entry)), file)
    except (FileExistsError, NotADirectoryError):
        raise refuse("is there twice") from None
