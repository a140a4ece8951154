"""`pqcycles init`: a folder for a user's own studies, from config/starter."""

import os
import shlex
from pathlib import Path

from pqcycles.cli.terminal import say
from pqcycles.model.runfolder.lock import require_writable
from pqcycles.util.files import write_atomically
from pqcycles.util.places import ROOT

_STARTER = ROOT / "config" / "starter"
_RENAMED = {"gitignore": ".gitignore"}  # under that name it would act on our own repository


def create_project(folder: Path) -> None:
    """Never overwrites an existing file."""
    require_writable(folder, "folder", "Name another.")
    for source in sorted(path for path in _STARTER.rglob("*") if path.is_file()):
        name = source.relative_to(_STARTER).with_name(_RENAMED.get(source.name, source.name))
        if os.path.lexists(folder / name):
            say(f"Kept    {folder / name}")
        else:
            write_atomically(folder / name, source.read_bytes())
            say(f"Created {folder / name}")
    enter = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    say(f"Next: {enter}pqcycles run mine", "bold")
