"""`pqcycles verify`"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pqcycles.cli.terminal import say, warn
from pqcycles.exchange.artifact.archive import unpack
from pqcycles.features.claims.terminal import claim_lines
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import this_maker
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import sha256_file
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.numbers import plural
from pqcycles.util.text import printable

if TYPE_CHECKING:
    from pqcycles.exchange.artifact.verification import Verification

_MAX_SHOWN = 100


def verify_artifact(target: Path, *, remeasure: bool, out: Path | None) -> None:
    if out and not remeasure:
        raise BadInput("--out says where --remeasure puts its run. Give that too.")
    with _opened(target) as folder:
        from pqcycles.exchange.artifact.verification import verify_run

        with while_nothing_is_timed():
            found = verify_run(folder, packed=target.is_file())
        _show(target, found, with_claims=not remeasure)
        if remeasure:
            from pqcycles.cli.remeasure import measure_again

            measure_again(folder, target, found.claims, out)


@contextmanager
def _opened(target: Path) -> Iterator[RunFolder]:
    if target.is_dir():
        if not (folder := RunFolder(target)).record_file.is_file():
            folder.record()  # refuses it; a damaged run.json is one of the findings
        yield folder
    elif target.is_file():
        with tempfile.TemporaryDirectory(prefix="pqcycles-") as scratch:
            folder = RunFolder(unpack(target, Path(scratch)))
            say(f"SHA-256: {sha256_file(target)}")
            yield folder
    else:
        raise BadInput(f"{target}: no such file or folder. Give an archive or a run folder.")


def _list(lines: list[str], style: str) -> None:
    for line in lines[:_MAX_SHOWN]:
        say(f"  {printable(line)}", style)
    if len(lines) > _MAX_SHOWN:
        say(f"  and {len(lines) - _MAX_SHOWN:,} more")


def _show(target: Path, found: "Verification", *, with_claims: bool) -> None:
    for note in found.notes:
        say(f"Note: {note}")
    versions = f"Its tables are from another version, {found.other_maker}. This is {this_maker()}."
    if found.other_maker and not found.version_differences:
        say(f"Note: {versions}")
    if found.faults:
        _list(found.faults, "red")
        raise Failure(f"{target} does not verify; what differs is listed above.")
    for line, style in claim_lines(found.claims) if with_claims else ():
        say(line, style)
    if found.version_differences:
        warn(
            f"{versions} That can explain these differences; verify with that version to rule out other causes."
        )
        _list(found.version_differences, "yellow")
    outcome = "Intact" if found.version_differences else "Verified"
    say(
        f"{outcome}: the hashes of {plural(found.files, 'file')} match, "
        f"and {plural(found.tables, 'table')} came out the same from the raw samples.",
        "bold",
    )
