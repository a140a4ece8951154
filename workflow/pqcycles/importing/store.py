"""Keeps imported files in a run folder, and reads them back from it."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from pqcycles.importing.originals import Original
from pqcycles.importing.rows import Rows
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import ImportRecord
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, sha256_file, slug
from pqcycles.util.record import records_of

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


def files_of(original: Original) -> tuple[ImportRecord, dict[str, bytes]]:
    """Its record, and its files within raw/. They are named by hashes, so none is overwritten."""
    digest = sha256_bytes(original.content)
    name = slug(Path(original.name).name).lstrip(".") or "file"
    file = f"imported-{digest[:16]}/{'job_.json' if name == 'job.json' else name}"
    record = ImportRecord(file=file, sha256=digest, options=dict(original.options))
    rows = original.rows.model_dump_json(exclude_defaults=True).encode() if original.rows else b""
    own = {"rows": f"imported-{digest[:16]}/rows-{sha256_bytes(rows)[:16]}.json"}
    record = record.model_copy(update=own | {"rows_sha256": sha256_bytes(rows)})
    return record, {file: original.content, record.rows: rows}


def kept(folder: RunFolder, records: Sequence[ImportRecord]) -> list[Original]:
    """Runs from before the rows were stored have only the original files."""
    originals = []
    for record in records:
        contents = {name: _checked(folder, name, digest) for name, digest in record.files.items()}
        with records_of(folder.raw / record.rows):
            rows = Rows.model_validate_json(contents[record.rows]) if record.rows else None
        name = PurePosixPath(record.file).name
        originals.append(Original(name, contents[record.file], record.options, True, rows))
    return originals


def _checked(folder: RunFolder, name: str, digest: str) -> bytes:
    path = folder.raw / name
    is_inside = path.resolve().is_relative_to(folder.raw.resolve()) and path.is_file()
    if not is_inside or sha256_file(path) != digest:
        raise BadInput(
            f"{path}: this file is missing, or has changed since it was imported. Restore it, "
            "or import into a new folder."
        )
    return path.read_bytes()
