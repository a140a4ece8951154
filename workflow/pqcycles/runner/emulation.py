"""A harness for another architecture. It checks and counts, and its times mean nothing."""

import shlex
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pqcycles.build.emulation import Emulation
from pqcycles.runner.harness import Harness
from pqcycles.util.errors import Failure
from pqcycles.util.places import scratch_folder


@contextmanager
def start_emulated(
    native: Harness, emulation: Emulation, options: Sequence[str] = ()
) -> Iterator[Harness]:
    """`options` are qemu's. The native harness serves, and so keeps the time limits."""
    if not emulation.qemu.exists():
        raise Failure(f"this node has no {emulation.qemu}. Install qemu-user on it.")
    with scratch_folder() as work, (work / "server.log").open("w") as log:
        launcher = work / "emulated"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(emulation.command(options))} "$@"\n')
        launcher.chmod(0o755)
        server = subprocess.Popen(
            [launcher, "serve"],  # a server starts its workers by the name that it was given
            executable=native.work / "harness",
            cwd=work,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        )
        try:
            yield Harness(work, lambda _: server, native.cpu)
        finally:
            server.communicate()
