"""Turns a run's stored plan into one that measures the same on this machine."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pqcycles.build.commands import build_method
from pqcycles.build.harness import harness_fingerprint
from pqcycles.build.sources.fetch import source_key
from pqcycles.build.sources.identify import describe_source, folder_digest
from pqcycles.build.toolchains.architectures import host_architecture
from pqcycles.build.toolchains.identify import (
    cross_toolchain,
    host_toolchain,
    identify_toolchains,
    name_in_study,
)
from pqcycles.build.toolchains.image import image_key
from pqcycles.build.toolchains.pins import PINNED_HOST
from pqcycles.exchange.artifact import offline
from pqcycles.exchange.artifact.stored_inputs import StoredInputs, input_text
from pqcycles.model.catalogue import FOLDERS
from pqcycles.model.plan import Plan, SourcePlan, Submission, ToolchainPlan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.model.source import is_url
from pqcycles.util.cache import cached, entry_path
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT, cache_folder
from pqcycles.version import VERSION

Warn = Callable[[str], None]


def replan(folder: RunFolder, kept: StoredInputs, warn: Warn) -> Plan:
    plan = kept.plan
    sources = {key: _source(folder, source) for key, source in plan.sources.items()}
    toolchains = {key: _toolchain(folder, t, plan, warn) for key, t in plan.toolchains.items()}
    if plan.run.method.harness != harness_fingerprint():
        warn(f"The harness is not that of the run, which pqcycles {plan.run.pqcycles} made.")

    def updated(entry: BuildEntry) -> BuildEntry:
        if not (recipe := plan.recipes.get(entry.key)):
            return entry
        here = {"compiler": toolchains[recipe.toolchain].recipe, "harness": build_method()}
        return entry.model_copy(update={"parts": entry.parts | here})

    recipes = {old.name: toolchains[key].recipe for key, old in plan.toolchains.items()}
    inputs = {name: input_text(folder, name) for name in kept.files}
    here = {"toolchains": toolchains, "sources": sources, "submission": Submission()}
    return plan.model_copy(update={**here, "inputs": inputs}).with_run(
        pqcycles=VERSION,
        appearance=folder.record().appearance,
        method=plan.run.method.model_copy(update={"harness": harness_fingerprint()}),
        toolchains=plan.run.toolchains | recipes,
        builds=list(map(updated, plan.run.builds)),
    )


def _source(folder: RunFolder, source: SourcePlan) -> SourcePlan:
    if (
        source.kind == "crate"
        or is_url(source.location)
        or (folder.path / offline.source_member(source)).exists()
        or Path(source.location.removeprefix("file://")).exists()
        or entry_path("sources", source_key(source)).exists()
    ):
        return source
    # An archive has only the name of a local source. Its hash shows which one it is.
    name, here = Path(source.location).name, Path.cwd()
    for path in (here, here / name, *(ROOT / top / name for top in FOLDERS)):
        if path.name == name and path.exists() and _may_be(source, path):
            return source.model_copy(update={"location": str(path)})
    raise BadInput(
        f"the source ({describe_source(source)}) is neither in the archive nor in this folder. "
        "Put it here, or ask for an archive from `pqcycles pack --sources`."
    )


def _may_be(source: SourcePlan, path: Path) -> bool:
    """Fetching checks an archive or a commit."""
    if source.kind != "folder":
        return True
    return folder_digest(path, is_project=source.is_project) == source.digest


def _toolchain(folder: RunFolder, old: ToolchainPlan, plan: Plan, warn: Warn) -> ToolchainPlan:
    packed = folder.path / offline.image_member(old)
    if old.origin == "image":
        if host_architecture() == PINNED_HOST or not old.may_fall_back or old.cross:
            return offline.with_pins(folder, old)
        warn(f"The compiler {old.name} is pinned for x86-64 only, so the host's is used.")
        return _toolchain(folder, old.model_copy(update={"origin": "host"}), plan, lambda _: None)
    if packed.is_file():
        return old.model_copy(update={"location": str(packed.absolute())})
    try:
        found = _found_again(old)
    except ValueError as error:
        if len(plan.run.study.compilers) > 1 or old.origin == "host":
            raise BadInput(f"the compiler {old.name} is not on this machine: {error}") from None
        warn(f"The compiler {old.name} is not on this machine, so the host's is used.")
        return _toolchain(folder, old.model_copy(update={"origin": "host"}), plan, lambda _: None)
    if found.recipe != old.recipe:
        warn(f"The compiler {old.name} here differs from the one that the run used.")
    return found


def _found_again(old: ToolchainPlan) -> ToolchainPlan:
    if old.origin == "host":
        return cross_toolchain(host_toolchain(), old.cross) if old.cross else host_toolchain()
    (found,) = identify_toolchains([name_in_study(old)], Path.cwd()).values()
    return found.model_copy(update={"name": old.name})


def create_private_cache(folder: RunFolder, plan: Plan, cache: Path) -> None:
    """Creates a cache with no builds, which links to the rest of the user's cache.

    An archive's files go only into this cache, so that no later study uses them by accident.
    """
    shared = ["locks", "programs", "quiet", "tools"]
    if not (folder.path / offline.SOURCES).is_dir():
        shared += ["downloads", "sources"]
    pinned = [t for t in plan.toolchains.values() if t.origin == "image"]
    ours = all(Path(t.location).is_relative_to(ROOT / "envs") for t in pinned)
    if ours and not (folder.path / offline.IMAGES).is_dir():
        shared += ["images", "unpacked-images"]
    cache.mkdir(parents=True, exist_ok=True)
    for kind in shared:
        (cache_folder() / kind).mkdir(parents=True, exist_ok=True)
        (cache / kind).symlink_to(cache_folder() / kind)


def fill_cache(folder: RunFolder, plan: Plan) -> None:
    """Copies the sources and images that `folder` holds into the cache."""
    for packed in filter(Path.is_file, (folder.path / offline.SOURCES).glob("*.crate")):
        (cache_folder() / "downloads").mkdir(exist_ok=True)
        shutil.copyfile(packed, cache_folder() / "downloads" / packed.name)
    for source in plan.all_sources:
        packed = folder.path / offline.source_member(source)
        if packed.is_dir():
            cached("sources", source_key(source), partial(_copy, packed, "tree"))
    for toolchain in plan.toolchains.values():
        packed = folder.path / offline.image_member(toolchain)
        if toolchain.origin == "image" and packed.is_file():
            cached("images", image_key(toolchain), partial(_copy, packed, "image.sif"))


def _copy(packed: Path, name: str, stage: Path) -> None:
    (shutil.copytree if packed.is_dir() else shutil.copyfile)(packed, stage / name)
