"""Runs a source's own build, and reads what is in its outputs and how that was compiled."""

import posixpath
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pqcycles.add.compiler import image_compiler
from pqcycles.add.options import Options
from pqcycles.add.targets import ask_for_targets, targets_by_output
from pqcycles.add.tree import Tree, is_auxiliary
from pqcycles.add.unit import Unit
from pqcycles.build.projects.outputs import archives_in, linked_files, option_values, pack_outputs
from pqcycles.build.projects.project import prepare_work
from pqcycles.build.projects.scripts import build_folder, project_script, project_setup
from pqcycles.build.projects.tools import tool_packages
from pqcycles.build.script import NotBuilt, run_build
from pqcycles.build.toolchains.identify import identify_toolchains
from pqcycles.model.plan import Project
from pqcycles.model.project import Build, System
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed

BUILD_FILES: dict[System, tuple[str, ...]] = {
    "cmake": ("CMakeLists.txt",),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "meson": ("meson.build",),
    "cargo": ("Cargo.toml",),
}
_OUTPUT = "pqcycles-built"  # moved into the source's copy, so that one tree has every header
_MARK = "pqc_call_"
# Archives often have members of one name, so each object gets a symbol that names its command.
_RECORDER = f"""#!/bin/sh
call=$(mktemp "$PQC_TOP/calls/{_MARK}XXXXXXXX")
printf '%s\\0' "$PQC_TOP" "$PWD" "$@" >"$call"
exec "$PQC_RECORDED" "$@" -fno-lto "-Wa,-defsym,${{call##*/}}=1"
"""


@dataclass(frozen=True)
class Call:
    """One command of the compiler. Paths are within the built tree."""

    arguments: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)


@dataclass
class ObjectFile:
    archive: str
    """The archive or executable that it is in, within the folder that the project builds in."""
    name: str
    unit: Unit = field(default_factory=Unit)
    call: Call = field(default_factory=Call)


@dataclass(frozen=True)
class OwnBuild:
    build: Build
    tree: Tree
    """The source, with all that the build added to it."""
    folder: str
    """Where it built, within `tree`."""
    objects: list[ObjectFile]
    targets: dict[str, str]
    """The one that makes each output, where the build system tells."""


def project_folders(tree: Tree, scope: str, system: System) -> list[str]:
    """Returns the topmost folders that have the system's file."""
    files = [
        file
        for file in tree.under(scope)
        if posixpath.basename(file) in BUILD_FILES[system] and not is_auxiliary(file, scope)
    ]
    depth = min((file.count("/") for file in files), default=0)
    return list(dict.fromkeys(posixpath.dirname(f) for f in files if f.count("/") == depth))


def describe_build(tree: Tree, scope: str, system: System, options: Options) -> Build:
    """Its `outputs` are provisional, because only the build can show them."""
    folders, file = project_folders(tree, scope, system), BUILD_FILES[system][0]
    if not folders:
        raise BadInput(f"it has no {file}. Give the project's top folder, or leave out --build.")
    if folders[1:]:
        raise BadInput(f"{listed(folders)} each have a {file}. Choose one with --within.")
    has_cxx = any(name.endswith((".cc", ".cpp", ".cxx")) for name in tree.under(folders[0]))
    if system == "cmake":  # it looks for a C++ compiler unless `project` names other languages
        text = tree.text(posixpath.join(folders[0], file))
        has_cxx |= bool(re.search(r"\bCXX\b", text)) or not re.search(
            r"(?i:project)\s*\([^)]*\sC\b", text
        )
    elif system == "meson":
        has_cxx |= "'cpp'" in tree.text(posixpath.join(folders[0], file))
    keys = {
        "system": system,
        "folder": folders[0] or ".",
        "cxx": has_cxx,
        "options": list(map(shlex.quote, options.build_options)),
        "targets": list(options.targets),
        "outputs": "*.a",
    }
    return Build.parse(keys, "--build-option")


def run_own_build(source: Path, build: Build, work: Path) -> OwnBuild:
    """Builds a copy of `source` in the empty folder `work`."""
    (plan,) = identify_toolchains(None, Path()).values()
    toolchain, tools = image_compiler(), tool_packages(build, plan)
    project = Project(build=build, flags=[], clang_flags=[], own_files={}, crates=[], tools=tools)
    (work / "calls").mkdir()
    (work / "calls" / "recorder").write_text(_RECORDER)
    (work / "calls" / "recorder").chmod(0o755)
    recording = toolchain.model_copy(update={"compiler": "recorder"})
    setup = f'export PQC_RECORDED="$(command -v {shlex.quote(toolchain.compiler)})"'
    setup += ' PATH="$PWD/calls:$PATH"'
    built = work / build_folder(build)
    try:
        mounts = prepare_work(project, source, work)
        ask_for_targets(build.system, built)
        run_build(toolchain, work, mounts, setup + project_script(project, recording, mounts))
        setup += project_setup(project, recording, mounts)
        objects = _objects(
            work, built, lambda text: run_build(toolchain, work, mounts, setup + text)
        )
    except NotBuilt as failure:
        raise BadInput(
            f"its build failed: {failure.details['reason'].rstrip('.')}. "
            "Give any option that it needs with --build-option, or build less with --target."
        ) from None
    if not objects:
        raise BadInput(
            "its build made no static archive or executable in the folder that it builds in. "
            "Name one with --target, or leave out --build."
        )
    targets = targets_by_output(build.system, built)
    if build.system != "make":
        built = built.rename(work / "src" / _OUTPUT)
    folder = built.relative_to(work / "src").as_posix()
    return OwnBuild(build, Tree(work / "src"), "" if folder == "." else folder, objects, targets)


def _objects(work: Path, built: Path, run: Callable[[str], object]) -> list[ObjectFile]:
    links = linked_files(work, built)
    packed = pack_outputs(work, built, [*archives_in(built), *links], links, run)
    archives = dict.fromkeys(archive for own in packed.values() for archive in own)
    listings = {archive: f"calls/{number}" for number, archive in enumerate(archives)}
    run(
        "".join(
            f"\nnm -P {shlex.quote(str(archive.relative_to(work)))} >{listing} || :"
            for archive, listing in listings.items()
        )
    )
    return [
        member
        for name, own in packed.items()
        for archive in own
        for member in _members(name, work / listings[archive])
    ]


def _members(archive: str, listing: Path) -> list[ObjectFile]:
    members: list[ObjectFile] = []
    for line in listing.read_text(errors="replace").splitlines():
        if heading := re.fullmatch(r".*\[(.*)\]:", line):
            members.append(ObjectFile(archive, heading[1]))
        elif members and (symbol := re.match(r"(\S+) (\w)", line)):
            name, kind = symbol.groups()
            if name.startswith(_MARK) and listing.with_name(name).is_file():
                members[-1].call = _read_call(listing.with_name(name))
            elif kind == "U":
                members[-1].unit.needs.add(name)
            elif kind.isupper():
                members[-1].unit.exports[name] = kind
    return members


def _read_call(file: Path) -> Call:
    top, folder, *arguments = file.read_text(errors="replace").split("\0")[:-1]

    values = partial(option_values, arguments)

    def in_tree(paths: list[str]) -> list[str]:
        homes = {"src": ".", "out": _OUTPUT}
        parts = (posixpath.relpath(posixpath.join(folder, p), top).split("/") for p in paths)
        found = (Path(homes[first], *rest).as_posix() for first, *rest in parts if first in homes)
        return ["" if path == "." else path for path in found]

    return Call(
        arguments=arguments,
        sources=in_tree([argument for argument in arguments if argument.endswith(".c")]),
        includes=in_tree(values("-iquote") + values("-I") + values("-isystem")),
        defines=values("-D"),
    )
