"""The commands that turn a recipe into a shared object."""

import shlex
from functools import cache
from pathlib import Path

from pqcycles.model.plan import Recipe
from pqcycles.util.files import fingerprint, fingerprint_files
from pqcycles.util.places import HARNESS

ADAPTER = HARNESS / "adapter"
OUTPUT = "build.so"
# Hidden visibility lets calls inside the object compile as they would in an executable.
COMMON_FLAGS = ["-fPIC", "-fvisibility=hidden"]
LINK_FLAGS = [
    "-shared",
    "-Wl,--version-script=adapter/exports.map",
    "-Wl,-z,defs,-z,now,-z,noexecstack",
]


@cache
def build_method() -> str:
    """A hash of the adapter's sources and the common flags, which every build is compiled with."""
    return fingerprint(COMMON_FLAGS, LINK_FLAGS, fingerprint_files(ADAPTER, ADAPTER.iterdir()))


def matching_files(tree: Path, recipe: Recipe) -> list[str]:
    """Raises ValueError for a pattern that is outside the source or matches nothing."""

    def matches(pattern: str) -> list[Path]:
        if not pattern or Path(pattern).is_absolute() or ".." in Path(pattern).parts:
            raise ValueError(f"`{pattern}` is not a path within the source")
        return [tree / pattern] if (tree / pattern).is_file() else sorted(tree.glob(pattern))

    excluded = {path for pattern in recipe.exclude for path in matches(pattern)}
    files = []
    for pattern in recipe.files:
        if not (found := matches(pattern)):
            raise ValueError(f"no file of the source matches `{pattern}`")
        files += [str(path.relative_to(tree)) for path in found if path not in excluded]
    return list(dict.fromkeys(files))


def build_script(compiler: str, flags: list[str], recipe: Recipe, files: list[str]) -> str:
    """Runs in a folder that has src/, own/, adapter/, binding.h and perhaps inner.c."""
    common = [compiler, *flags, *COMMON_FLAGS]
    search = (
        ["-Iown"]
        + [f"-Isrc/{folder}" for folder in recipe.includes]
        + [f"-D{d}" for d in recipe.defines]
    )
    ours = ["adapter/adapter.c", "adapter/randombytes.c"] + ["inner.c"] * bool(recipe.inner_code)
    # Our files stay out of link-time optimisation, so that every operation is a real call.
    units = [[*search, f"src/{file}"] for file in files]
    units += [[*search, f"own/{name}"] for name in recipe.own_files if name.endswith(".c")]
    units += [["-fno-lto", "-I.", "-Iadapter", *search, file] for file in ours]
    commands = [[*common, "-c", *unit, "-o", f"{n}.o"] for n, unit in enumerate(units)]
    objects = [f"{n}.o" for n in range(len(units))]
    libraries = [f"-l{name}" for name in [*recipe.libraries, "m"]]
    commands.append([*common, *LINK_FLAGS, *objects, *libraries, "-o", OUTPUT])
    return "\n".join(map(shlex.join, commands))
