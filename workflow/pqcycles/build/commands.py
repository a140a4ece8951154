"""The commands that turn a recipe into a shared object."""

import shlex
from dataclasses import dataclass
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


@dataclass(frozen=True)
class BuildCommands:
    """They run in a folder that has src/, own/, adapter/, binding.h and perhaps inner.c."""

    compiler: str
    flags: list[str]
    recipe: Recipe
    files: list[str]

    @property
    def objects(self) -> dict[str, str]:
        """The source of each object file."""
        sources = [f"src/{file}" for file in self.files]
        sources += [f"own/{name}" for name in self.recipe.own_files if name.endswith(".c")]
        sources += ["adapter/adapter.c", "adapter/randombytes.c"]
        sources += ["inner.c"] * bool(self.recipe.inner_code)
        return {f"{number}.o": source for number, source in enumerate(sources)}

    def compile(self, source: str, output: str) -> str:
        search = ["-Iown", *(f"-Isrc/{folder}" for folder in self.recipe.includes)]
        search += [f"-D{define}" for define in self.recipe.defines]
        if not source.startswith(("src/", "own/")):
            # Our files stay out of link-time optimisation, so that every operation is a real call.
            search = ["-fno-lto", "-I.", "-Iadapter", *search]
        return self._command("-c", *search, source, "-o", output)

    def link(self, output: str, *options: str) -> str:
        libraries = [f"-l{name}" for name in [*self.recipe.libraries, "m"]]
        return self._command(*LINK_FLAGS, *options, *self.objects, *libraries, "-o", output)

    def script(self) -> str:
        compiling = [self.compile(source, output) for output, source in self.objects.items()]
        return "\n".join([*compiling, self.link(OUTPUT)])

    def _command(self, *arguments: str) -> str:
        return shlex.join([self.compiler, *self.flags, *COMMON_FLAGS, *arguments])
