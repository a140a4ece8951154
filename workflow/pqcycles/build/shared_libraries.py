"""Finds the shared libraries that a build calls, and identifies their code."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from pqcycles.build.commands import OUTPUT, BuildCommands
from pqcycles.build.dependencies import file_digest
from pqcycles.build.script import NotBuilt, run_build
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.util.files import fingerprint

_C_LIBRARY = re.compile(
    r"(lib(c|m|mvec|pthread|dl|rt|util|gcc_s)|ld(64|-[\w-]+)?|libc\.musl.*)\.so"
)


def called_libraries(
    commands: BuildCommands, toolchain: Toolchain, work: Path, links: Mapping[str, Path]
) -> list[str]:
    """Without the parts of the C library. `work` holds the build and its objects."""
    if not (named := _needed(work / OUTPUT)):
        return []
    # Only the linker knows which of them define what the build imports.
    with suppress(NotBuilt):
        run_build(toolchain, work, links, commands.link("needed.so", "-Wl,--as-needed"))
        return _needed(work / "needed.so")
    return named


def loaded_libraries(toolchain: Toolchain, work: Path, links: Mapping[str, Path]) -> list[str]:
    """Their paths, with the libraries that they load in turn, which the linker need not read."""
    if toolchain.cross or not _needed(work / OUTPUT):
        return []
    printed = run_build(toolchain, work, links, f"ldd ./{OUTPUT} || true")
    return re.findall(r"^\s*(?:\S+ => )?(/.*) \(0x\w+\)$", printed, re.M)


def shared_code(files: Iterable[Path]) -> str:
    """A hash of the shared libraries among `files`, except the C library. Empty if none is left."""
    shared = (f for f in files if ".so" in f.suffixes and not _C_LIBRARY.match(f.name))
    digests = sorted(set(map(file_digest, shared)))
    return fingerprint(digests) if digests else ""


def _needed(binary: Path) -> list[str]:
    with binary.open("rb") as file:
        section: Any = ELFFile(file).get_section_by_name(".dynamic")
        names = {Path(tag.needed).name for tag in section.iter_tags("DT_NEEDED")}
    return sorted(name for name in names if not _C_LIBRARY.match(name))
