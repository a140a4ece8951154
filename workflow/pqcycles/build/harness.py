"""Compiles the harness."""

import shlex
import shutil
from functools import cache
from pathlib import Path

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.util.cache import cached
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint, fingerprint_files
from pqcycles.util.places import HARNESS, scratch_folder
from pqcycles.util.programs import output_tail, raise_if_disk_full

FLAGS = ["-O2", "-std=gnu11", "-D_GNU_SOURCE", "-fPIE", "-pie"]
LIBRARIES = ["-ldl", "-lpthread"]


@cache
def harness_fingerprint() -> str:
    """A hash of the sources. Whether a job still counts depends on the machine code."""
    return fingerprint(FLAGS, fingerprint_files(HARNESS, HARNESS.rglob("*.[ch]")))


def compile_harness(toolchain: Toolchain) -> Path:
    def make(stage: Path) -> None:
        files = [f"source/{path.name}" for path in sorted(HARNESS.glob("*.c"))]
        script = shlex.join([toolchain.compiler, *FLAGS, *files, *LIBRARIES, "-o", "harness"])
        with scratch_folder() as work:
            result = toolchain.on_this_host().run_script(
                work, {"source": HARNESS}, script, timeout=600
            )
            raise_if_disk_full(result)
            if result.returncode:
                raise Failure(
                    f"{toolchain.record.name} cannot compile the harness: {output_tail(result)}"
                )
            shutil.copy(work / "harness", stage / "harness")

    return (
        cached("harness", fingerprint(harness_fingerprint(), toolchain.record.recipe), make)
        / "harness"
    )
