"""Writes and reads the archive: plain files in one folder, without timestamps or owners."""

import gzip
import tarfile
from collections.abc import Mapping
from pathlib import Path

from pqcycles.util.errors import BadInput
from pqcycles.util.extract import BadMember, Damaged, Extractor, TooLarge
from pqcycles.util.files import open_atomically

MAX_FILES = 200_000
MAX_BYTES = 16 * 2**30
# Beyond the allowance, an archive may unpack to this many times its size. About three is usual.
MAX_EXPANSION = 100
EXPANSION_ALLOWANCE = 256 * 2**20
_LIMITS = f"{MAX_FILES:,} files, 16 GiB, or 256 MiB and {MAX_EXPANSION} times its own size"


def write_archive(out: Path, top: str, members: Mapping[str, Path]) -> None:
    """The same members give the same bytes."""
    if len(members) > MAX_FILES or sum(f.stat().st_size for f in members.values()) > MAX_BYTES:
        raise BadInput(
            f"{out}: it would exceed the limit of {_LIMITS}. Leave out --image or --sources."
        )
    with (
        open_atomically(out) as file,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.PAX_FORMAT) as tar,
    ):
        for name, path in sorted(members.items()):
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.size, entry.mode = path.stat().st_size, 0o644
            with path.open("rb") as content:
                tar.addfile(entry, content)


def unpack(archive: Path, into: Path) -> Path:
    """Returns the folder that holds run.json. It creates only plain files, all inside `into`."""
    max_bytes = min(MAX_BYTES, EXPANSION_ALLOWANCE + MAX_EXPANSION * archive.stat().st_size)
    try:
        Extractor(into, MAX_FILES, max_bytes, strict=True).extract(archive, into)
    except TooLarge:
        raise BadInput(
            f"{archive}: it unpacks to more than the limit of {_LIMITS}. "
            "If you trust it, unpack it yourself and give the folder."
        ) from None
    except BadMember as error:
        raise BadInput(
            f"{archive}: {error}, so the archive is refused. "
            "`pqcycles pack` never writes such an entry; ask for the archive again."
        ) from None
    except Damaged as error:
        raise BadInput(
            f"{archive}: not a complete .tar.gz archive ({error}). "
            "Get it again, or give a run folder or an archive from `pqcycles pack`."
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
