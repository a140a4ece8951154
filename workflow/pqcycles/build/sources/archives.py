"""Unpacks the archive of a source, and the archives inside it."""

import re
from pathlib import Path

from pqcycles.util.errors import BadInput
from pqcycles.util.extract import BadMember, Damaged, Extractor, TooLarge

# The limits of one source, whether it is an archive or a folder.
MAX_FILES = 50_000
MAX_BYTES = 2**30
_MAX_NESTING = 3
_SUFFIX = re.compile(r"\.(zip|tar(\.(gz|bz2|xz|lzma|zst))?|tgz|tbz2?|txz|tzst|crate)$", re.I)


def is_archive_name(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def unpack_archive(archive: Path, folder: Path, label: str, *, nested: bool = True) -> None:
    """With `nested`, each inner archive becomes a folder of the same name, without the suffix."""
    folder.mkdir()
    extractor = Extractor(folder, MAX_FILES, MAX_BYTES)

    def unpack(file: Path, into: Path, name: str, depth: int) -> None:
        if depth > _MAX_NESTING:
            raise BadInput(f"{name}: archives are nested deeper than the limit of {_MAX_NESTING}.")
        try:
            written = extractor.extract(file, into)
        except Damaged as error:
            raise BadInput(
                f"{name}: cannot be unpacked: {error}. Get it again, or give the unpacked folder."
            ) from None
        for path in written:
            if nested and is_archive_name(path.name) and not path.name.startswith("."):
                target = path.with_name(_SUFFIX.sub("", path.name))
                if not target.exists():  # otherwise the archive also holds an unpacked copy
                    unpack(path, target, f"{name}: {path.name}", depth + 1)
                path.unlink()

    try:
        unpack(archive, folder, label, 0)
        extractor.make_links()
    except BadMember as error:
        raise BadInput(
            f"{label}: cannot be unpacked: {error}. Pack it again without that entry."
        ) from None
    except TooLarge:
        raise BadInput(
            f"{label}: it unpacks to more than the limit of {MAX_FILES:,} files or 1 GiB. "
            "Unpack it yourself, and give the folder that holds only the scheme."
        ) from None
