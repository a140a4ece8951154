"""Gathers what a run's archive holds. The run itself is only read."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqcycles.exchange.artifact import offline
from pqcycles.exchange.artifact.anonymous import Anonymiser
from pqcycles.exchange.artifact.appendix import APPENDIX, appendix_text
from pqcycles.exchange.artifact.copying import Copier
from pqcycles.exchange.artifact.hashes import Hashes
from pqcycles.exchange.artifact.inventory import INVENTORY, inventory_bytes
from pqcycles.exchange.artifact.offline import MOST_NAMED, Contents
from pqcycles.exchange.artifact.redaction import PathRedactor, Redactor
from pqcycles.exchange.artifact.stored_inputs import (
    PLAN_FILE,
    missing_inputs,
    read_inputs,
    require_inputs,
)
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import (
    Provenance,
    files_under,
    measurement_files,
    read_provenance,
)
from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_file, write_atomically
from pqcycles.util.numbers import listed


@dataclass(frozen=True)
class Choices:
    sources: bool = False
    image: bool = False
    anonymous: bool = False
    hide: Sequence[str] = ()


def gather(folder: RunFolder, stage: RunFolder, choices: Choices) -> Contents:
    """`stage` is an empty folder, for the copy that is packed."""
    hashes, contents = Hashes(folder), Contents()
    copier = Anonymiser(folder, choices.hide) if choices.anonymous else Copier(folder)
    for name, cause in (hashes.of_raw(copier.set_aside) | hashes.of_inputs()).items():
        raise BadInput(f"{folder.path / name}: {cause}. Restore it from a copy of the run.")
    _add_for_offline_use(contents, folder, choices, copier.redactor)
    if lacks := missing_inputs(folder):
        contents.notes.append(lacks)
    copier.copy_to(stage)
    contents.notes += _left_out(folder, copier)
    contents.warnings += _hidden_from_builds(folder, stage)
    if isinstance(copier, Anonymiser):
        contents.warnings += _anonymity_warnings(copier.redactor, stage, contents.members)
    if choices.anonymous or not _copy_report(contents, folder, stage, hashes):
        from pqcycles.results.report import write_report

        write_report(stage)
    provenance = Provenance.read(stage.provenance_file)
    own = [*measurement_files(stage), *_input_files(stage), stage.provenance_file.name]
    contents.members |= {name: stage.path / name for name in (*own, *provenance.wrote)}
    text = appendix_text(stage, provenance, contents.members, anonymous=choices.anonymous)
    _add(contents, stage, APPENDIX, text.encode())
    _add(contents, stage, INVENTORY, inventory_bytes(contents.members))
    return contents


def _add(contents: Contents, stage: RunFolder, name: str, content: bytes) -> None:
    write_atomically(stage.path / name, content)
    contents.members[name] = stage.path / name


def _input_files(folder: RunFolder) -> list[str]:
    kept = read_inputs(folder)
    return [f"inputs/{name}" for name in (PLAN_FILE, *kept.files)] if kept else []


def _copy_report(contents: Contents, folder: RunFolder, stage: RunFolder, hashes: Hashes) -> bool:
    """Copies it only if it is intact, and was made from exactly the files that are packed."""
    if not (provenance := read_provenance(folder)):
        contents.notes.append("It has no provenance.json, so the archive has a new report.")
        return False
    if stale := [name for name in hashes.of_report() if name in provenance.wrote]:
        contents.warnings.append(
            f"{listed(sorted(stale), most=3)} changed since the last report, "
            "so the archive has a new one."
        )
        return False
    packed = {name: sha256_file(stage.path / name) for name in measurement_files(stage)}
    if packed != provenance.made_from:
        contents.notes.append("The archive has a new report, made from the files that it holds.")
        return False
    for name in (folder.provenance_file.name, *provenance.wrote):
        (stage.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder.path / name, stage.path / name)
    return True


def _left_out(folder: RunFolder, copier: Copier) -> Iterator[str]:
    if jobs := listed((f"raw/{name}" for name in sorted(copier.set_aside)), most=MOST_NAMED):
        yield f"Left out, as these jobs no longer count for the study: {jobs}."
    others = (
        name
        for name in files_under(folder.path, folder.raw, folder.inputs, folder.path / "builds")
        if name not in copier.copied and name.split("/")[1] not in copier.set_aside
    )
    if names := listed(others, most=MOST_NAMED):
        yield f"Left out, as the run does not list them: {names}."


def _hidden_from_builds(folder: RunFolder, stage: RunFolder) -> Iterator[str]:
    then, now = read_inputs(folder), read_inputs(stage)
    if not then or not now:
        return
    changed = {key for key, own in then.plan.recipes.items() if now.plan.recipes.get(key) != own}
    if schemes := listed(own.scheme for own in then.plan.run.builds if own.key in changed):
        yield (
            f"A path or name was removed from the flags or glue of {schemes}. If the build reads "
            "a file there, move that into the source, or the archive cannot be measured again."
        )


def _add_for_offline_use(
    contents: Contents, folder: RunFolder, choices: Choices, redactor: PathRedactor
) -> None:
    if choices.sources:
        plan = require_inputs(folder, folder.path, "--sources").plan
        offline.add_sources(contents, folder, plan, redactor)
    if choices.image:
        plan = require_inputs(folder, folder.path, "--image").plan
        images = offline.image_members(folder, plan)
        contents.members |= images
        if tools := listed(offline.unpacked_tools(plan), most=20):
            contents.notes.append(f"Measuring again still needs a network, to install {tools}.")
        if not images:
            contents.notes.append("No image is packed, as every compiler ran on the host.")


def _anonymity_warnings(
    redactor: Redactor, stage: RunFolder, members: Mapping[str, Path]
) -> Iterator[str]:
    if redactor.left:
        yield (
            f"{listed(f'`{name}`' for name in redactor.left)}: also a word of the study itself, so "
            "it is removed as the name of a machine or in a path, and stays elsewhere."
        )
    if kept := read_inputs(stage):
        own_images = (t for t in kept.plan.toolchains.values() if t.origin == "own image")
        if names := listed(t.name for t in own_images if offline.image_member(t) in members):
            yield f"{names} is packed as it is, and was not searched for names."
