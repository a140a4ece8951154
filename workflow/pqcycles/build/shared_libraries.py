"""Finds the shared libraries that a build calls."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from pqcycles.build.commands import OUTPUT, BuildCommands
from pqcycles.build.script import NotBuilt, run_build
from pqcycles.build.toolchains.toolchain import Toolchain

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


def _needed(binary: Path) -> list[str]:
    with binary.open("rb") as file:
        section: Any = ELFFile(file).get_section_by_name(".dynamic")
        names = {Path(tag.needed).name for tag in section.iter_tags("DT_NEEDED")}
    return sorted(name for name in names if not _C_LIBRARY.match(name))
