"""inputs/: what a run was made from, as it was then."""

import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from pqcycles.model.plan import Plan, ToolchainPlan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_bytes, write_if_changed
from pqcycles.util.record import Record

KEPT = "plan.json"


class Kept(Record):
    """inputs/plan.json. As it is stored, a plan too gains fields only with defaults."""

    files: dict[str, str]  # the SHA-256 of each other file in inputs/
    python: str
    packages: dict[str, str]  # the version of each that pqcycles requires
    plan: Plan


def keep_inputs(plan: Plan, folder: RunFolder) -> None:
    with suppress(BadInput, OSError):
        for name in Kept.read(folder.inputs / KEPT).files.keys() - plan.inputs.keys():
            if (folder.inputs / name).resolve().is_relative_to(folder.inputs.resolve()):
                (folder.inputs / name).unlink(missing_ok=True)
    for name, text in plan.inputs.items():
        write_if_changed(folder.inputs / name, text.encode())
    Kept(
        files={name: sha256_bytes(text.encode()) for name, text in plan.inputs.items()},
        python=platform.python_version(),
        packages=_packages(),
        plan=_portable(plan),
    ).save(folder.inputs / KEPT)


def _packages() -> dict[str, str]:

    versions = {}
    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires("pqcycles") or []:
            if "extra ==" not in requirement:
                name = re.split(r"[^\w.-]", requirement)[0]
                versions[name] = metadata.version(name)
    return versions


def _portable(plan: Plan) -> Plan:
    """Without a module's environment, or a hash of a path for a key."""
    keys = {key: source.digest[:16] for key, source in plan.sources.items()}
    return plan.model_copy(
        update={
            "inputs": {},
            "sources": {keys[key]: source for key, source in plan.sources.items()},
            "recipes": {
                key: recipe.model_copy(update={"source": keys[recipe.source]})
                for key, recipe in plan.recipes.items()
            },
            "toolchains": {
                key: toolchain.model_copy(
                    update={"environment": {}, "location": _kept_pins(toolchain, plan)}
                )
                for key, toolchain in plan.toolchains.items()
            },
        }
    )


def _kept_pins(toolchain: ToolchainPlan, plan: Plan) -> str:
    kept = (name for name in plan.inputs if toolchain.location.endswith(f"/{name}"))
    return next(kept, toolchain.location)


def read_kept(folder: RunFolder) -> Kept | None:
    """None for a run that is imported, or older than inputs/."""
    return Kept.read(folder.inputs / KEPT) if (folder.inputs / KEPT).is_file() else None


def _is_current(kept: Kept, folder: RunFolder) -> bool:
    run = folder.record()  # whose appearance `pqcycles report` may have changed since
    return kept.plan.run.model_copy(update={"appearance": run.appearance}) == run


def require_kept(folder: RunFolder, label: Path, option: str) -> Kept:
    kept = read_kept(folder)
    if kept is None or not _is_current(kept, folder):
        raise BadInput(
            f"{label}: {option} needs the plan from which the run was made, and "
            f"{'inputs/plan.json is not that of run.json' if kept else 'it has no inputs/'}. "
            "`pqcycles run STUDY --out RUN` adds it, and measures only what has changed."
        )
    return kept


def what_it_lacks(folder: RunFolder) -> str:
    """A sentence, or nothing."""
    if folder.record().imports:
        return "It was imported, so it has another tool's files and no study, manifests or pins."
    if not (kept := read_kept(folder)):
        return (
            "It lacks its study file, manifests and pins, as it has no inputs/; "
            "run.json has the resolved study and their hashes. It cannot be measured again."
        )
    if not _is_current(kept, folder):
        return "Its inputs/ are those of another state of the study than run.json's."
    return ""
