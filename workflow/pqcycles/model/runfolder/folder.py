"""The layout of a run folder, and how jobs are stored in it."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from pqcycles.model.credentials import public_url, without_credentials
from pqcycles.model.runfolder.consistency import problems_of_job, problems_of_run
from pqcycles.model.runfolder.records import FORMAT, BuildEntry, BuildRecord, JobRecord, RunRecord
from pqcycles.util.errors import BadInput, damaged
from pqcycles.util.files import numbered_names, slug, temporary_name, write_atomically

SAMPLES = "samples.parquet"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record_file = path / "run.json"
        self.provenance_file = path / "provenance.json"
        self.raw = path / "raw"
        self.inputs = path / "inputs"
        self.tables = path / "tables"
        self.figures = path / "figures"
        self.logs = path / "logs"
        self.paper = path / "paper.pdf"
        # Locks, plans and markers of finished steps. None is needed to read the run.
        self.work = path / ".work"

    def record(self) -> RunRecord:
        if not self.record_file.is_file():
            raise BadInput(
                f"{self.path}: not a run folder, as it has no run.json. "
                "Give the folder that `pqcycles run` wrote, such as results/simd."
            )
        _require_known_format(self.record_file)
        run = RunRecord.read(self.record_file)
        for problem in problems_of_run(run):
            raise damaged(self.record_file, problem)
        return with_public_sources(run)

    def build_file(self, entry: BuildEntry) -> Path:
        return self.path / "builds" / slug(entry.scheme) / f"{slug(entry.variant)}-{entry.key}.json"

    def build_records(self, run: RunRecord) -> dict[str, BuildRecord]:
        """Returns, by build key, the records of the builds that have been attempted."""
        files = ((entry.key, self.build_file(entry)) for entry in run.builds)
        return {key: BuildRecord.read(file) for key, file in files if file.is_file()}

    def jobs(self) -> list[JobRecord]:
        """Returns every finished job, in the order in which they ran."""
        jobs = []
        for file in self.raw.glob("[!.]*/job.json"):
            _require_known_format(file)
            job = JobRecord.read(file)
            for problem in problems_of_job(job):
                raise damaged(file, problem)
            if job.name != file.parent.name:
                raise BadInput(
                    f"{file.parent}: this is a copy of the job {job.name}, which must not count "
                    "twice. Move it out of raw/, or restore that name."
                )
            jobs.append(job)
        return sorted(jobs, key=lambda job: (job.started, job.name))

    def store_job(self, job: JobRecord, files: Mapping[str, bytes]) -> None:
        """Stores a finished job under raw/ atomically, and never overwrites another."""
        self.raw.mkdir(exist_ok=True)
        stage = temporary_name(self.work / "incoming" / job.name)
        try:
            for name, content in files.items():
                write_atomically(stage / name, content)
            # A run that was thought dead may have stored the same job.
            name = next(n for n in numbered_names(job.name, "-") if not (self.raw / n).exists())
            job.model_copy(update={"name": name}).save(stage / "job.json")
        except OSError:
            shutil.rmtree(stage, ignore_errors=True)
            raise
        os.rename(stage, self.raw / name)


def with_public_sources(run: RunRecord) -> RunRecord:
    """An earlier version stored a source's name with the credentials of its URL."""

    def public(name: str) -> str:
        return public_url(name) if name.startswith("archive ") else without_credentials(name)

    sources = [own.model_copy(update={"name": public(own.name)}) for own in run.sources]
    builds = [own.model_copy(update={"source": public(own.source)}) for own in run.builds]
    return run.model_copy(update={"sources": sources, "builds": builds})


def _require_known_format(file: Path) -> None:
    try:
        version = json.loads(file.read_bytes()).get("format")
    except (ValueError, AttributeError, RecursionError):
        return  # reading the record reports the damage
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(
            f"{file}: it has format {version}, and this pqcycles reads up to {FORMAT}. Upgrade it."
        )
