"""A compiler that is ready to use, and how to run a program in its environment."""

import shutil
import socket
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pqcycles.build.toolchains.apptainer import Container, helper_path, open_container
from pqcycles.build.toolchains.architectures import architecture_name
from pqcycles.model.runfolder.records import CompilerRecord
from pqcycles.util.errors import Failure
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import attempt, output_tail, raise_if_disk_full
from pqcycles.util.record import Record

_OWN_SCRIPT_SECONDS = 600


class Toolchain(Record):
    record: CompilerRecord
    compiler: str
    variables: dict[str, str] = {}
    sif: Path | None = None
    container: Container | None = None
    tried_on: str = ""
    cross: bool = False  # its code is for another architecture

    @property
    def fallback_warning(self) -> str | None:
        reason = self.record.fallback
        return f"No image is available ({reason}). Using the host compiler." if reason else None

    @property
    def is_clang(self) -> bool:
        return "clang" in self.record.version.lower()

    @property
    def architecture(self) -> str:
        """The architecture that it compiles for."""
        return architecture_name(self.record.target.partition("-")[0])

    @property
    def environment(self) -> dict[str, str]:
        helpers = helper_path(self.container.apptainer) if self.container else {}
        return self.variables | helpers | {"LC_ALL": "C"}

    def on_this_host(self) -> "Toolchain":
        """Tests the image again on a new host, which may not be able to mount it."""
        if self.sif is None or self.tried_on == socket.gethostname():
            return self
        container = open_container(self.sif, str(self.record.image_sha256))
        return self.model_copy(update={"container": container, "tried_on": socket.gethostname()})

    def command(self, work: Path, links: Mapping[str, Path], program: list[str]) -> list[str]:
        """Returns a command to run in `work`, where each of `links` appears as a folder.

        Relative paths are therefore the same everywhere, and so are the binaries.
        """
        if self.container:
            return self.container.command(work, links, program)
        for name, target in links.items():
            (work / name).unlink(missing_ok=True)
            (work / name).symlink_to(target)
        return program

    def run_script(
        self, work: Path, links: Mapping[str, Path], script: str, timeout: float
    ) -> subprocess.CompletedProcess[str]:
        command = self.command(work, links, ["/bin/sh", write_script(work, script)])
        return attempt(command, cwd=work, environment=self.environment, timeout=timeout)

    def make_files(
        self, script: str, links: Mapping[str, Path], files: list[Path], failure: str, fix: str = ""
    ) -> None:
        """Runs a script of ours in a new folder, and copies the files of these names out of it."""
        with scratch_folder() as work:
            result = self.on_this_host().run_script(work, links, script, _OWN_SCRIPT_SECONDS)
            raise_if_disk_full(result)
            if result.returncode:
                raise Failure(". ".join(filter(None, [f"{failure}: {output_tail(result)}", fix])))
            for file in files:
                shutil.copy(work / file.name, file)


def write_script(work: Path, script: str) -> str:
    """Returns its name in `work`."""
    (work / "script.sh").write_text(f'set -e\nexport TMPDIR="$PWD" LC_ALL=C\n{script}\n')
    return "script.sh"
