"""A run's inputs/ folder, which stores the files and the plan that the run was made from."""

import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from pqcycles.model.credentials import withhold
from pqcycles.model.plan import Plan, ToolchainPlan
from pqcycles.model.runfolder.folder import RunFolder, with_public_sources
from pqcycles.model.source import is_url
from pqcycles.planning.input_files import storable
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, write_if_changed
from pqcycles.util.record import Record

PLAN_FILE = "plan.json"


class StoredInputs(Record):
    """inputs/plan.json. Because it is stored, new fields of a plan need defaults."""

    files: dict[str, str]  # the SHA-256 of each other file in inputs/
    python: str
    packages: dict[str, str]  # the version of each that pqcycles requires
    plan: Plan


def keep_inputs(plan: Plan, folder: RunFolder) -> None:
    with suppress(BadInput, OSError):
        for name in StoredInputs.read(folder.inputs / PLAN_FILE).files.keys() - plan.inputs.keys():
            if (folder.inputs / name).resolve().is_relative_to(folder.inputs.resolve()):
                (folder.inputs / name).unlink(missing_ok=True)
    for name, text in plan.inputs.items():
        write_if_changed(folder.inputs / name, text.encode())
    StoredInputs(
        files={name: sha256_bytes(text.encode()) for name, text in plan.inputs.items()},
        python=platform.python_version(),
        packages=_packages(),
        plan=_portable(plan),
    ).save(folder.inputs / PLAN_FILE)


def _packages() -> dict[str, str]:
    versions = {}
    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires("pqcycles") or []:
            if "extra ==" not in requirement:
                name = re.split(r"[^\w.-]", requirement)[0]
                versions[name] = metadata.version(name)
    return versions


def _portable(plan: Plan) -> Plan:
    """Drops module environments, and replaces source keys, which hash a local path."""
    keys = {key: source.digest[:16] for key, source in plan.sources.items()}
    sources = {keys[key]: source for key, source in plan.sources.items()}
    recipes = {
        key: recipe.model_copy(update={"source": keys[recipe.source]})
        for key, recipe in plan.recipes.items()
    }
    toolchains = {
        key: own.model_copy(update={"environment": {}, "location": _kept_pins(own, plan)})
        for key, own in plan.toolchains.items()
    }
    portable = {"inputs": {}, "sources": sources, "recipes": recipes, "toolchains": toolchains}
    return plan.model_copy(update=portable)


def _kept_pins(toolchain: ToolchainPlan, plan: Plan) -> str:
    kept = (name for name in plan.inputs if toolchain.location.endswith(f"/{name}"))
    return next(kept, toolchain.location)


def read_inputs(folder: RunFolder) -> StoredInputs | None:
    """Returns None for a run that is imported, or older than inputs/."""
    if not (folder.inputs / PLAN_FILE).is_file():
        return None
    kept = StoredInputs.read(folder.inputs / PLAN_FILE)
    # An earlier version stored URLs with their credentials.
    sources = {
        key: own.model_copy(update={"location": withhold(own.location)})
        for key, own in kept.plan.sources.items()
        if is_url(own.location)
    }
    public = {"run": with_public_sources(kept.plan.run), "sources": kept.plan.sources | sources}
    return kept.model_copy(update={"plan": kept.plan.model_copy(update=public)})


def input_text(folder: RunFolder, name: str) -> str:
    return storable(name, (folder.inputs / name).read_text())


def _is_current(kept: StoredInputs, folder: RunFolder) -> bool:
    run = folder.record()  # `pqcycles report` may have changed its appearance since
    return kept.plan.run.model_copy(update={"appearance": run.appearance}) == run


def require_inputs(folder: RunFolder, label: Path, option: str) -> StoredInputs:
    kept = read_inputs(folder)
    if kept is None or not _is_current(kept, folder):
        raise BadInput(
            f"{label}: {option} needs the plan from which the run was made, and "
            f"{'inputs/plan.json is not that of run.json' if kept else 'it has no inputs/'}. "
            "`pqcycles run STUDY --out RUN` adds it, and measures only what has changed."
        )
    return kept


def missing_inputs(folder: RunFolder) -> str:
    """Returns a sentence on which inputs the run lacks, or an empty string."""
    if not folder.record().protocol.has_samples:
        return "It was imported, so it has another tool's files and no study, manifests or pins."
    if not (kept := read_inputs(folder)):
        return (
            "It lacks its study file, manifests and pins, as it has no inputs/; "
            "run.json has the resolved study and their hashes. It cannot be measured again."
        )
    if not _is_current(kept, folder):
        return "Its inputs/ come from a different version of the study than run.json."
    return ""
