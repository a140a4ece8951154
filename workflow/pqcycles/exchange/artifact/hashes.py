"""Checks a run's files against every hash that it records of them."""

from functools import cached_property

from pqcycles.exchange.artifact.inventory import INVENTORY, read_inventory
from pqcycles.exchange.artifact.kept import KEPT, read_kept
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import files_under, measurement_files, read_provenance
from pqcycles.util.files import sha256_file


class Hashes:
    """Each method gives, by name, what is wrong with files. No name leads outside the run."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self.checked: dict[str, str] = {}

    @cached_property
    def _present(self) -> set[str]:
        root = self._folder.path
        folders = (path for path in root.glob("[!.]*") if path.is_dir())
        return {path.name for path in root.glob("[!.]*") if path.is_file()} | {
            *files_under(root, *folders)
        }

    def _against(self, keeper: str, hashes: dict[str, str]) -> dict[str, str]:
        wrong = {}
        for name, expected in hashes.items():
            if name not in self._present:
                wrong[name] = f"it is missing, and {keeper} lists it"
                continue
            if name not in self.checked:
                self.checked[name] = sha256_file(self._folder.path / name)
            if self.checked[name] != expected:
                wrong[name] = f"its SHA-256 is not the one in {keeper}"
        return wrong

    def of_raw(self) -> dict[str, str]:
        wrong = self._against(
            "run.json", {f"raw/{own.file}": own.sha256 for own in self._folder.record().imports}
        )
        for job in self._folder.jobs():
            files = {f"raw/{job.name}/{name}": digest for name, digest in job.files.items()}
            wrong |= self._against("its job.json", files)
        return wrong

    def of_inputs(self) -> dict[str, str]:
        kept = read_kept(self._folder)
        files = {f"inputs/{name}": digest for name, digest in kept.files.items()} if kept else {}
        return self._against(f"inputs/{KEPT}", files)

    def of_report(self) -> dict[str, str]:
        if not (provenance := read_provenance(self._folder)):
            return {}
        keeper = self._folder.provenance_file.name
        later = set(measurement_files(self._folder)) - provenance.made_from.keys()
        return self._against(keeper, provenance.made_from | provenance.wrote) | dict.fromkeys(
            later, "it was added after the report was made"
        )

    def of_inventory(self, *, whole: bool) -> dict[str, str]:
        """`whole` for an archive, to which nobody has had cause to add anything."""
        if INVENTORY not in self._present:
            return {INVENTORY: "it is missing"} if whole else {}
        listed = read_inventory(self._folder.path / INVENTORY)
        watched = self._present if whole else set(measurement_files(self._folder))
        added = watched - listed.keys() - {INVENTORY}
        return self._against(INVENTORY, listed) | dict.fromkeys(
            added, f"{INVENTORY} does not list it"
        )
