"""Turns what a project built into archives that work outside its folder.

An executable gives the objects and archives that it was linked from. A linker takes from an archive
only what the scheme needs, so `main` stays out.
"""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pqcycles.build.projects.scripts import LINKS

_PACKED = "packed"
_SOURCES = (".c", ".S", ".s", ".cc", ".cpp", ".cxx")
_TRIALS = {"CMakeFiles", "meson-private"}  # where a build system tests the compiler
# Meson's archives only name their members. GCC's `ar` can also index code for link-time optimisation.
_SETUP = f"""
mkdir -p {_PACKED}
ar=$(command -v gcc-ar || echo ar)
repack() {{ "$ar" t "$1" | while read -r member; do "$ar" qcS "$2" "$member"; done; "$ar" s "$2"; }}
"""


@dataclass(frozen=True)
class Link:
    """One command that linked a program or a shared library."""

    top: str  # the working folder, as the command saw it
    folder: str
    compiler: str
    arguments: list[str]

    def place(self, name: str) -> Path:
        """Of a file that it names, relative to the working folder."""
        return Path(os.path.relpath(os.path.join(self.folder, name), self.top))

    @property
    def output(self) -> Path:
        return self.place(["a.out", *option_values(self.arguments, "-o")][-1])

    @property
    def sources(self) -> list[str]:
        return [own for own in self.arguments if own.endswith(_SOURCES) and own[0] != "-"]

    def inputs(self, suffix: str) -> list[Path]:
        """Those that the project made or ships, and not the system's."""
        named = [own for own in self.arguments if own.endswith(suffix) and own[0] != "-"]
        if suffix == ".a":
            folders, libraries = (option_values(self.arguments, key) for key in ("-L", "-l"))
            named += [f"{folder}/lib{name}.a" for name in libraries for folder in folders]
        return list(dict.fromkeys(own for own in map(self.place, named) if own.parts[0] != ".."))

    def compile_command(self, source: str, output: Path) -> str:
        """For a source that it compiled and linked in one step."""
        pairs = zip(["", *self.arguments], self.arguments, strict=False)
        options = [
            own
            for before, own in pairs
            if "-o" not in (before, own[:2])
            and (own[0] == "-" or not own.endswith((*_SOURCES, ".o", ".a")))
        ]
        command = [self.compiler, *options, "-w", "-c", source, "-o", f"{self.top}/{output}"]
        return f"(cd {shlex.quote(self.folder)} && {shlex.join(command)})"


def option_values(arguments: list[str], option: str) -> list[str]:
    """Whether each is joined to the option or follows it."""
    pairs = zip(arguments, [*arguments[1:], ""], strict=False)
    return [own[len(option) :] or after for own, after in pairs if own.startswith(option)]


def linked_files(work: Path, built: Path) -> dict[str, Link]:
    """The last command that linked each, by its path within `built`."""
    found = {}
    for file in sorted((work / LINKS).iterdir(), key=lambda file: file.stat().st_mtime_ns):
        top, folder, compiler, *arguments = os.fsdecode(file.read_bytes()).split("\0")[:-1]
        link = Link(top, folder, os.path.basename(compiler), list(filter(None, arguments)))
        made = work / link.output
        if made.is_file() and made.is_relative_to(built) and _TRIALS.isdisjoint(link.output.parts):
            found[made.relative_to(built).as_posix()] = link
    return dict(sorted(found.items()))


def archives_in(built: Path) -> list[str]:
    files = (path for path in built.rglob("*.a") if path.is_file() and not path.is_symlink())
    return sorted(path.relative_to(built).as_posix() for path in files)


def pack_outputs(
    work: Path,
    built: Path,
    names: Iterable[str],
    links: Mapping[str, Link],
    run: Callable[[str], object],
) -> dict[str, list[Path]]:
    """Returns each output's archives. `run` runs a script with the project's compilers."""
    packer = _Packer(work)
    packed = {
        name: list(packer.of_link(links[name]))
        if name in links
        else [packer.of_archive((built / name).relative_to(work))]
        for name in names
    }
    if packer.commands:
        run(_SETUP + "\n".join(packer.commands))
    return {name: [work / archive for archive in own] for name, own in packed.items()}


class _Packer:
    """Collects the commands that make the archives. Paths are relative to `work`."""

    def __init__(self, work: Path) -> None:
        self._work = work
        self.commands: list[str] = []

    def _new(self, suffix: str) -> Path:
        return Path(_PACKED, f"{len(self.commands)}{suffix}")

    def of_archive(self, archive: Path) -> Path:
        with (self._work / archive).open("rb") as file:
            if file.read(7) != b"!<thin>":
                return archive
        whole = self._new(".a")
        self.commands.append(shlex.join(["repack", str(archive), str(whole)]))
        return whole

    def of_link(self, link: Link) -> Iterator[Path]:
        objects = link.inputs(".o")
        for source in link.sources:
            objects.append(self._new(f"-{Path(source).stem}.o"))
            self.commands.append(link.compile_command(source, objects[-1]))
        if objects:
            yield (archive := self._new(".a"))
            self.commands.append(f'"$ar" qcs {shlex.join(map(str, [archive, *objects]))}')
        yield from (self.of_archive(a) for a in link.inputs(".a") if (self._work / a).is_file())
