"""Builds a project once, for all the parameter sets and schemes that link its archives."""

import shutil
import time
from collections.abc import Callable, Mapping
from itertools import chain
from pathlib import Path

from pqcycles.build.dependencies import Dependencies, cached_build
from pqcycles.build.native.answers import Native
from pqcycles.build.native.flags import native_in, write_launcher
from pqcycles.build.projects import reads, scripts
from pqcycles.build.projects.bridge.crate import read_crate
from pqcycles.build.projects.bridge.layout import lay_out_bridge
from pqcycles.build.projects.outputs import (
    Link,
    archives_in,
    linked_files,
    option_values,
    pack_outputs,
)
from pqcycles.build.projects.tools import provide_tools
from pqcycles.build.projects.vendor import vendor_crates
from pqcycles.build.script import NotBuilt, run_build
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.model.plan import Plan, Project, SourcePlan
from pqcycles.model.project import Build
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import fingerprint
from pqcycles.util.places import scratch_folder
from pqcycles.util.record import Record

FACTS = "project.json"
PROJECT_METHOD = 2  # changes with the commands that build a project


class ProjectFacts(Record):
    project_tool: str
    project_flags: list[str]


def archive_names(folder: Path) -> list[str]:
    """Of a built project, in the order in which they are linked."""
    return [f"lib{number}.a" for number in range(len(list(folder.glob("*.a"))))]


def fetch_project_needs(plan: Plan) -> list[str]:
    """Lets the plan's projects build without a network. Returns the names of their tools."""
    projects = [recipe.project for recipe in plan.recipes.values() if recipe.project]
    for tools in {fingerprint(project.tools): project.tools for project in projects}.values():
        provide_tools(tools)
    crates = {crate for project in projects for crate in project.crates}
    for crate in crates | locked_crates(plan, fetch_source):
        fetch_source(crate)
    return sorted({name for project in projects for name in project.tools})


def locked_crates(plan: Plan, tree_of: Callable[[SourcePlan], Path]) -> set[SourcePlan]:
    """Those that the plan does not list, because a source's own Cargo.lock pins them."""
    bridged = {
        (plan.sources[recipe.source], recipe.project.build.folder)
        for recipe in plan.recipes.values()
        if recipe.project and recipe.project.build.bridge
    }
    return {pin for source, folder in bridged for pin in read_crate(tree_of(source), folder).pins}


def build_project(project: Project, source: str, tree: Path, toolchain: Toolchain) -> Path:
    """Returns a folder with its archives, its generated headers under include/, and FACTS."""
    key = fingerprint(PROJECT_METHOD, project.model_dump(), source, toolchain.record.recipe)
    return cached_build(
        "projects", key, toolchain, lambda stage: _build(project, tree, toolchain, stage)
    )


def prepare_work(project: Project, tree: Path, work: Path) -> dict[str, Path]:
    """Returns the tools to mount. The source is copied, because many builds write into it."""
    try:
        tools = provide_tools(project.tools)
        crate = read_crate(tree, project.build.folder) if project.build.bridge else None
        vendor_crates(crate.pins if crate else project.crates, work)
    except (BadInput, Failure) as failure:
        raise NotBuilt("build-failed", str(failure).rstrip(".")) from None
    shutil.copytree(tree, work / "src", symlinks=True)
    for file in filter(_is_script, (work / "src").rglob("*")):
        file.chmod(0o755)  # neither a zip file nor the cache keeps a file's mode
    (work / "crate").mkdir()
    for name, text in project.own_files.items():
        (work / "crate" / name).write_text(text)
    if crate:
        lay_out_bridge(crate, project.build.folder, work)
    return tools


def _is_script(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def _build(project: Project, tree: Path, toolchain: Toolchain, stage: Path) -> Dependencies:
    with scratch_folder() as work:
        tools = prepare_work(project, tree, work)
        write_launcher(work, toolchain.native)
        watched, started = reads.watch_source(work), time.time_ns()
        if project.build.bridge:  # the files that the bridge came from count as read
            read_crate(work / "src", project.build.folder)
        script, on_host = scripts.project_script(project, toolchain, tools), not toolchain.container
        log = run_build(toolchain, work, tools, scripts.LISTING + script if on_host else script)
        source_files = reads.files_read(work, watched)
        commands = (work / scripts.COMMANDS).read_text(errors="replace")
        (work / scripts.COMMANDS).write_text("")
        built = work / scripts.build_folder(project.build)
        links = linked_files(work, built)
        _require_outputs(project.build, built, links, log)
        setup = scripts.project_setup(project, toolchain, tools)
        packed = pack_outputs(
            work,
            built,
            project.build.outputs,
            links,
            lambda script: run_build(toolchain, work, tools, setup + script),
        )
        for number, archive in enumerate(dict.fromkeys(chain(*packed.values()))):
            shutil.copyfile(archive, stage / f"lib{number}.a")
        _keep_headers(project.build, built, stage)
        if not commands:
            reason = (
                "its build never called the study's compiler. Remove any built files from the "
                "source, and let the project use $CC"
            )
            raise NotBuilt("build-failed", reason, log)
        ProjectFacts(
            project_tool=(work / scripts.TOOL).read_text().splitlines()[0],
            project_flags=scripts.recorded_flags(_of_outputs(project.build, work, links, commands)),
        ).save(stage / FACTS)
        pinned = [*tools.values(), *toolchain.own_folders]
        outside = reads.outside_files(work, pinned) if on_host else ()
        native = Native.of(native_in([commands]), toolchain, project.tools)
        return Dependencies.of(source_files, outside, started).model_copy(update={"native": native})


def _of_outputs(build: Build, work: Path, links: Mapping[str, Link], commands: str) -> str:
    """The commands that compiled its executables' code, as other targets may have other flags."""
    own = [link for name, link in links.items() if name in build.outputs]
    objects = {argument for link in own for argument in link.arguments if argument.endswith(".o")}
    lines = [
        line for line in commands.splitlines() if objects & {*option_values(line.split(), "-o")}
    ]
    packing = (work / scripts.COMMANDS).read_text(errors="replace")
    return packing + "\n".join(lines) or commands


def _require_outputs(build: Build, built: Path, links: Mapping[str, Link], log: str) -> None:
    made = [*archives_in(built), *links]
    for name in build.outputs:
        if not (built / name).is_file() or not (name.endswith(".a") or name in made):
            instead = ", ".join(made[:8]) or "no archive or executable"
            reason = f"its build made no {name}. Correct `outputs`; it made {instead}"
            raise NotBuilt("build-failed", reason, log)


def _keep_headers(build: Build, built: Path, stage: Path) -> None:
    for folder in reversed(build.includes):  # so that the first of two equal names wins
        for header in (built / folder).rglob("*.h"):
            kept = stage / "include" / header.relative_to(built / folder)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(header, kept)
