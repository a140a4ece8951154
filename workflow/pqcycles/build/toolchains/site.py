"""Finds the compilers that a site already has. Mistakes raise ValueError."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from subprocess import CompletedProcess

from pqcycles.util.programs import attempt, output_tail

_DRIVERS = ("gcc", "clang", "*-linux-gnu-gcc", "cc")
# `module` is a shell function, which a shell that is not a login shell may lack.
_FIND_MODULE_COMMAND = """
if ! type module >/dev/null 2>&1; then
    for init in "$MODULESHOME/init/bash" /etc/profile.d/{lmod,z00_lmod,modules}.sh; do
        [ -r "$init" ] && . "$init" >&2 && break
    done
fi
type module >/dev/null 2>&1 || { echo "there is no module command here" >&2; exit 1; }
"""
_COMPILER_VARIABLES = (
    "PATH LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH COMPILER_PATH GCC_EXEC_PREFIX"
)


def host_compiler() -> Path:
    for name in ("gcc", "cc", "clang"):
        if found := shutil.which(name):
            return Path(found).absolute()
    raise ValueError("there is no gcc, cc or clang on PATH. Install one.")


def host_cross_compiler(architecture: str) -> Path:
    name = f"{architecture}-linux-gnu-gcc"
    if found := shutil.which(name):
        return Path(found).absolute()
    raise ValueError(f"it is {architecture} code, and there is no {name} on PATH")


def _compiler_in(folders: Iterable[Path]) -> Path | None:
    found = (path for folder in folders for name in _DRIVERS for path in sorted(folder.glob(name)))
    return next((path for path in found if os.access(path, os.X_OK)), None)


def prefix_compiler(prefix: Path) -> Path:
    """Returns the compiler under an install prefix, or `prefix` itself if that is a program."""
    if prefix.is_file() and os.access(prefix, os.X_OK):
        return prefix
    if found := _compiler_in([prefix / "bin"]):
        return found
    raise ValueError(f"{prefix} has no bin/gcc, bin/clang or bin/cc. Give the install prefix.")


def module_compiler(modules: str) -> tuple[Path, dict[str, str]]:
    """Returns the compiler that `modules` provide, and the variables that it needs."""
    names = modules.split()
    if not names or any(name.startswith("-") for name in names):
        raise ValueError(f"`{modules}` is not a module's name. Write module:gcc/13.3.0.")
    result, loaded = _environment_after('module load "$@" >&2', names)
    if result.returncode:
        raise ValueError(
            f"cannot load the module {modules}: {output_tail(result)}. See `module avail`."
        )
    # Not in the host's own folders, whose compiler would be timed under the module's name.
    _, unloaded = _environment_after('module unload "$@" >&2; true', names)
    with_it, without = (own.get("PATH", "").split(":") for own in (loaded, unloaded))
    compiler = _compiler_in(Path(folder) for folder in with_it if folder not in without)
    if not compiler:
        raise ValueError(f"the module {modules} puts no gcc, clang or cc on PATH.")
    return compiler, {name: loaded[name] for name in _COMPILER_VARIABLES.split() if name in loaded}


def _environment_after(
    command: str, names: list[str]
) -> tuple[CompletedProcess[str], dict[str, str]]:
    script = f"{_FIND_MODULE_COMMAND}{command} && env -0"
    result = attempt(["bash", "-c", script, "bash", *names], timeout=120)
    return result, dict(pair.partition("=")[::2] for pair in result.stdout.split("\0"))
