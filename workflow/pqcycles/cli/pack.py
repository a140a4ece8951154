"""`pqcycles pack`"""

import os
import tempfile
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from pqcycles.cli.terminal import say, warn
from pqcycles.exchange.artifact.archive import write_archive
from pqcycles.exchange.artifact.packing import Choices, gather
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.lock import default_folder, lock_run_folder, require_writable
from pqcycles.model.runfolder.ownership import require_own_file
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_file
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.text import printable


def pack_run(folder: RunFolder, out: Path | None, choices: Choices) -> None:
    run = folder.record()
    out = out.expanduser() if out else Path(f"{default_folder(run.study.name).name}.tar.gz")
    _require_place(out, folder)
    if choices.hide and not choices.anonymous:
        raise BadInput("--hide adds to what --anonymous removes. Give that too.")
    with (
        _unless_running(folder),
        while_nothing_is_timed(),
        tempfile.TemporaryDirectory(prefix="pqcycles-") as scratch,
    ):
        stage = RunFolder(Path(scratch))
        contents = gather(folder, stage, choices)
        write_archive(out, default_folder(stage.record().study.name).name, contents.members)
    for warning in contents.warnings:
        warn(warning)
    for note in contents.notes:
        say(f"Note: {printable(note)}")
    say(
        f"Packed {len(contents.members):,} files, in {out.stat().st_size / 1e6:,.1f} MB: {out}",
        "bold",
    )
    say(f"SHA-256: {sha256_file(out)}")


def _unless_running(folder: RunFolder) -> AbstractContextManager[None]:
    """Skips the lock if it is absent or read-only, as in an unpacked archive."""
    return lock_run_folder(folder) if os.access(folder.work / "lock", os.W_OK) else nullcontext()


def _require_place(out: Path, folder: RunFolder) -> None:
    if out.is_dir() or not out.name.lower().endswith((".tar.gz", ".tgz")):
        raise BadInput(f"{out}: --out must name a file that ends in .tar.gz.")
    kept = (folder.raw, folder.inputs, folder.path / "builds")
    if any(out.resolve().is_relative_to(part.resolve()) for part in kept):
        raise BadInput(f"{out}: it would become part of the run. Choose another place with --out.")
    require_writable(out.parent, "archive's folder", "Choose another with --out.")
    require_own_file(out, "archive")
