"""Compiles one build, or records why that failed."""

import re
import shutil
from pathlib import Path

from pqcycles.build import layouts
from pqcycles.build.commands import (
    ADAPTER,
    COMMON_FLAGS,
    LINK_FLAGS,
    OUTPUT,
    BuildCommands,
    matching_files,
)
from pqcycles.build.emulation import Emulation, prepare_emulation
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Recipe
from pqcycles.model.runfolder.records import BuildEntry, BuildRecord, Status
from pqcycles.util.cache import cached, recorded_sha256
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import output_tail, raise_if_disk_full
from pqcycles.util.record import Record

_MAX_SECONDS = 1800
_MAX_LOG = 20_000


class Built(Record):
    """A build's record, with the paths of its files on this machine."""

    record: BuildRecord
    binary: Path | None
    source: Path
    emulation: Emulation | None = None  # for code of another architecture
    layouts: dict[Path, str] = {}  # the same objects linked in other ways, with their SHA-256


class _NotBuilt(Exception):
    def __init__(self, status: Status, reason: str, log: str = "") -> None:
        self.details = {"status": status, "reason": reason, "log": log[:_MAX_LOG]}


def compile_build(entry: BuildEntry, recipe: Recipe, tree: Path, toolchain: Toolchain) -> Built:
    flags = recipe.clang_flags if toolchain.is_clang else recipe.flags
    count = 0 if toolchain.cross else int(entry.parts.get("layouts", 0))
    flags = flags + layouts.FLAGS * bool(count)
    record = BuildRecord(
        key=entry.key,
        status="ok",
        compiler=toolchain.record,
        flags=[*flags, *COMMON_FLAGS, *(f"-D{define}" for define in recipe.defines)],
        link_flags=LINK_FLAGS,
    )
    key = fingerprint(entry.parts, toolchain.record.recipe)
    try:
        folder = cached(
            "builds", key, lambda stage: _compile(recipe, flags, tree, toolchain, count, stage)
        )
    except _NotBuilt as failure:  # not cached, because the fix may lie outside the manifest
        return Built(record=record.model_copy(update=failure.details), binary=None, source=tree)
    details = {
        "sha256": recorded_sha256(folder, OUTPUT),
        "file_bytes": (folder / OUTPUT).stat().st_size,
        "log": (folder / "log").read_text()[:_MAX_LOG],
    }
    return Built(
        record=record.model_copy(update=details),
        binary=folder / OUTPUT,
        source=tree,
        emulation=prepare_emulation(toolchain) if toolchain.cross else None,
        layouts={
            folder / name: recorded_sha256(folder, name)
            for name in map(layouts.layout_file, range(count))
        },
    )


def _compile(
    recipe: Recipe, flags: list[str], tree: Path, toolchain: Toolchain, count: int, stage: Path
) -> None:
    if recipe.architecture and recipe.architecture != toolchain.architecture:
        raise _NotBuilt("unsupported", f"it is {recipe.architecture} code")
    try:
        commands = BuildCommands(toolchain.compiler, flags, recipe, matching_files(tree, recipe))
    except ValueError as error:
        raise _NotBuilt("build-failed", str(error)) from None
    with scratch_folder() as work:
        (work / "binding.h").write_text(recipe.binding)
        (work / "inner.c").write_text(recipe.inner_code or "")
        for name, text in recipe.own_files.items():
            (work / "own" / name).parent.mkdir(parents=True, exist_ok=True)
            (work / "own" / name).write_text(text)
        log = _run(toolchain, work, {"src": tree, "adapter": ADAPTER}, commands.script())
        if count:
            _link_layouts(commands, toolchain, work, count)
        for name in (OUTPUT, *map(layouts.layout_file, range(count))):
            shutil.copyfile(work / name, stage / name)
        (stage / "log").write_text(log)


def _link_layouts(commands: BuildCommands, toolchain: Toolchain, work: Path, count: int) -> None:
    functions, script = layouts.function_names(work / OUTPUT), []
    for number in range(count):
        (work / f"{number}.ld").write_text(
            layouts.linker_script(number, functions, commands.objects)
        )
        script.append(commands.link(layouts.layout_file(number), f"-Wl,-T,{number}.ld"))
    _run(toolchain, work, {"adapter": ADAPTER}, "\n".join(script))


def _run(toolchain: Toolchain, work: Path, links: dict[str, Path], script: str) -> str:
    """Returns what the compiler printed."""
    (work / "started").unlink(missing_ok=True)
    result = toolchain.on_this_host().run_script(work, links, f": >started\n{script}", _MAX_SECONDS)
    raise_if_disk_full(result)
    log = result.stdout + result.stderr
    # Neither a container that did not start nor a killed compiler is the scheme's fault.
    killed = result.returncode in (129, 130, 137, 143) or result.returncode < 0
    if killed or "terminated program" in log or not (work / "started").exists():
        raise Failure(f"the compiler was stopped or did not start: {output_tail(result)}")
    if result.returncode:
        raise _NotBuilt("build-failed", _first_error(result.stderr) or output_tail(result), log)
    return log


def _first_error(output: str) -> str | None:
    found = re.search(
        r"^.*(\berror\b:|undefined reference|multiple definition|cannot find).*$",
        output,
        re.M | re.I,
    )
    return found[0].strip()[:300] if found else None
