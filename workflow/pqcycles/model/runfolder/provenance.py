"""provenance.json: which code made a run's report, from which files, and what it wrote."""

from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.files import fingerprint_files, sha256_file
from pqcycles.util.places import PACKAGE
from pqcycles.util.record import Record
from pqcycles.version import VERSION

_LIBRARIES = ("numpy", "pandas", "scipy")  # whose versions can change a result


class Maker(Record):
    pqcycles: str
    analysis: str  # a hash of that code, which can change between releases
    libraries: dict[str, str]

    def __str__(self) -> str:
        libraries = "".join(f", {name} {version}" for name, version in self.libraries.items())
        return f"pqcycles {self.pqcycles} (analysis {self.analysis[:8]}{libraries})"


class Provenance(Record):
    made_by: Maker
    made_from: dict[str, str]  # each file's SHA-256
    wrote: dict[str, str]


def this_maker() -> Maker:
    parts = ("stats", "analysis", "importing", "results", "model/runfolder", "features/*/tables")
    code = [file for part in parts for file in PACKAGE.glob(f"{part}/**/*.py")]
    code += PACKAGE.glob("features/*/tables.py")
    return Maker(
        pqcycles=VERSION,
        analysis=fingerprint_files(PACKAGE, code),
        libraries={name: metadata.version(name) for name in _LIBRARIES},
    )


def files_under(root: Path, *folders: Path) -> Iterator[str]:
    """Their paths relative to `root`. Names that start with a dot are scratch, and left out."""
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(root)
            if file.is_file() and not any(part.startswith(".") for part in name.parts):
                yield str(name)


def measurement_files(folder: RunFolder) -> list[str]:
    """The files from which a report is made."""
    return [folder.record_file.name, *files_under(folder.path, folder.path / "builds", folder.raw)]


def save_provenance(folder: RunFolder, wrote: Mapping[str, str]) -> None:
    """`wrote` has the SHA-256 of each file of the report."""
    Provenance(
        made_by=this_maker(),
        made_from={name: sha256_file(folder.path / name) for name in measurement_files(folder)},
        wrote=dict(sorted(wrote.items())),
    ).save(folder.provenance_file)


def read_provenance(folder: RunFolder) -> Provenance | None:
    """None for a run that has no report, or an older one."""
    return Provenance.read(folder.provenance_file) if folder.provenance_file.is_file() else None
