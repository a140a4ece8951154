"""Checks a run's files against every hash that it records of them."""

from collections.abc import Collection
from functools import cached_property

from pqcycles.exchange.artifact.inventory import INVENTORY, read_inventory
from pqcycles.exchange.artifact.stored_inputs import PLAN_FILE, read_inputs
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import files_under, measurement_files, read_provenance
from pqcycles.util.files import sha256_file


class Hashes:
    """Each method returns the problems by file name. Only files inside the run are read."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self.checked: dict[str, str] = {}

    @cached_property
    def _present(self) -> set[str]:
        root = self._folder.path
        files = (path.name for path in root.glob("[!.]*") if path.is_file())
        folders = (path for path in root.glob("[!.]*") if path.is_dir())
        return {*files, *files_under(root, *folders)}

    def _against(self, listed_in: str, hashes: dict[str, str]) -> dict[str, str]:
        wrong = {}
        for name, expected in hashes.items():
            if name not in self._present:
                wrong[name] = f"it is missing, and {listed_in} lists it"
                continue
            if name not in self.checked:
                self.checked[name] = sha256_file(self._folder.path / name)
            if self.checked[name] != expected:
                wrong[name] = f"its SHA-256 is not the one in {listed_in}"
        return wrong

    def of_raw(self, skipped_jobs: Collection[str] = ()) -> dict[str, str]:
        imported = (pair for own in self._folder.record().imports for pair in own.files.items())
        wrong = self._against("run.json", {f"raw/{name}": digest for name, digest in imported})
        for job in (job for job in self._folder.jobs() if job.name not in skipped_jobs):
            files = {f"raw/{job.name}/{name}": digest for name, digest in job.files.items()}
            wrong |= self._against("its job.json", files)
        return wrong

    def of_inputs(self) -> dict[str, str]:
        kept = read_inputs(self._folder)
        files = {f"inputs/{name}": digest for name, digest in kept.files.items()} if kept else {}
        return self._against(f"inputs/{PLAN_FILE}", files)

    def of_report(self) -> dict[str, str]:
        if not (provenance := read_provenance(self._folder)):
            return {}
        listed_in = self._folder.provenance_file.name
        later = set(measurement_files(self._folder)) - provenance.made_from.keys()
        return self._against(listed_in, provenance.made_from | provenance.wrote) | dict.fromkeys(
            later, "it was added after the report was made"
        )

    def of_inventory(self, *, whole: bool) -> dict[str, str]:
        """With `whole`, as for an archive, every file must be in the inventory."""
        if INVENTORY not in self._present:
            return {INVENTORY: "it is missing"} if whole else {}
        listed = read_inventory(self._folder.path / INVENTORY)
        watched = self._present if whole else set(measurement_files(self._folder))
        added = watched - listed.keys() - {INVENTORY}
        return self._against(INVENTORY, listed) | dict.fromkeys(
            added, f"{INVENTORY} does not list it"
        )
