"""Keeps imported files in a run folder, and reads them back from it."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from pqcycles.importing.recognise import Original
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import ImportRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, slug, write_if_changed

MAX_BYTES = 32 * 2**20
MAX_FILES = 500


def content_of(path: Path) -> bytes:
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder. Give the files in it, as in {path / '*'}.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}. Check the name.") from None
    if len(content) > MAX_BYTES:
        raise BadInput(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB. Import a part.")
    if not content.strip():
        raise BadInput(f"{path}: it is empty. Check that the program that wrote it finished.")
    return content


def record_of(original: Original) -> ImportRecord:
    """The file's folder is named by its hash, so that no import overwrites another."""
    digest = sha256_bytes(original.content)
    name = slug(Path(original.name).name).lstrip(".") or "file"
    file = f"imported-{digest[:16]}/{'job_.json' if name == 'job.json' else name}"
    return ImportRecord(file=file, sha256=digest, options=dict(original.options))


def keep(folder: RunFolder, originals: Sequence[Original]) -> None:
    for original in originals:
        write_if_changed(folder.raw / record_of(original).file, original.content)


def kept(folder: RunFolder, records: Sequence[ImportRecord]) -> list[Original]:
    originals = []
    for record in records:
        path, name = folder.raw / record.file, PurePosixPath(record.file).name
        inside = path.resolve().is_relative_to(folder.raw.resolve()) and path.is_file()
        content = content_of(path) if inside else b""
        if sha256_bytes(content) != record.sha256:
            raise BadInput(
                f"{path}: this file is missing, or has changed since it was imported. Restore it, "
                "or import into a new folder."
            )
        originals.append(Original(name, content, record.options, stored=True))
    return originals
