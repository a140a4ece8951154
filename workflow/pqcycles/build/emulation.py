"""Prepares what a build for another architecture needs: qemu, a harness and a C library."""

import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from pqcycles.build.harness import compile_harness, harness_fingerprint
from pqcycles.build.toolchains.architectures import architectures
from pqcycles.build.toolchains.conda import find_program
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.util.cache import cached
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import output_tail, raise_if_disk_full, require
from pqcycles.util.record import Record

_LIBRARIES = ("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0")


class Emulation(Record):
    qemu: Path
    version: str
    cpu: str
    vector_bits: int
    features: list[str]
    folder: Path  # holds `harness`, and the target's C library in lib/
    loader: str

    def command(self, options: Sequence[str] = (), qemu: Path | None = None) -> list[str]:
        """Returns the command without the harness's arguments. `options` go to qemu."""
        # -L and not --library-path, which would split a path at a colon.
        return [
            *(str(qemu or self.qemu), "-cpu", self.cpu, "-L", str(self.folder), *options),
            *("-U", "LD_PRELOAD", "-E", "LD_LIBRARY_PATH=/lib", str(self.folder / "harness")),
        ]


def prepare_emulation(toolchain: Toolchain) -> Emulation:
    """Runs on the submitting host, since compute nodes often have no network."""
    name = toolchain.architecture
    facts = architectures()[name]
    try:
        qemu = find_program(f"qemu-{name}", f"qemu-execve-{name}")
    except Failure as failure:
        raise Failure(f"{name} code needs qemu-{name}: {failure}. Install qemu-user.") from None

    def make(stage: Path) -> None:
        shutil.copy(compile_harness(toolchain), stage / "harness")
        _copy_libraries(toolchain, [facts.loader, *_LIBRARIES], stage / "lib")
        (stage / "lib64").symlink_to("lib")

    key = fingerprint(harness_fingerprint(), toolchain.record.recipe)
    version = require(f"run {qemu}", [qemu, "--version"], timeout=60).partition("\n")[0]
    return Emulation.model_validate(
        dict(facts) | {"qemu": qemu, "version": version, "folder": cached("emulation", key, make)}
    )


def _copy_libraries(toolchain: Toolchain, names: list[str], folder: Path) -> None:
    compiler = shlex.quote(toolchain.compiler)
    copies = (f'cp -L "$({compiler} -print-file-name={name})" lib' for name in names)
    with scratch_folder() as work:
        (work / "lib").mkdir()
        result = toolchain.on_this_host().run_script(work, {}, "\n".join(copies), timeout=120)
        raise_if_disk_full(result)
        if result.returncode:
            raise Failure(
                f"{toolchain.record.name} has an incomplete C library: {output_tail(result)}"
            )
        shutil.copytree(work / "lib", folder)
