"""The hashes and versions that tie a report to its code, compilers and raw samples."""

from collections.abc import Iterable, Iterator, Sequence

from pqcycles.analysis.result import Analysis
from pqcycles.model.runfolder.records import SourceRecord
from pqcycles.report.document import Column, Table
from pqcycles.util.numbers import NONE
from pqcycles.version import VERSION


def _table(name: str, caption: str, headings: str, rows: Iterable[Sequence[object]]) -> Table:
    cells = (tuple(NONE if cell in (None, "") else str(cell) for cell in row) for row in rows)
    return Table(name, caption, list(map(Column, headings.split(", "))), list(dict.fromkeys(cells)))


def _checkout(source: SourceRecord) -> str:
    changes = " with changes" if source.modified else ""
    return f", at commit {source.commit}{changes}" if source.commit else ""


def imported_files(analysis: Analysis) -> Iterator[Table]:
    files = ((own.file, own.sha256) for own in analysis.run.imports)
    yield _table("raw", "The imported files, under raw/.", "File, SHA-256", files)


def records(analysis: Analysis) -> Iterator[Table]:
    run = analysis.run
    settings = {"study": run.study.name, **dict(run.method), **run.method.counts}
    settings |= {"planned by": f"pqcycles {run.pqcycles}", "reported by": f"pqcycles {VERSION}"}
    del settings["counts"]
    yield _table("method", "The method, from run.json.", "Setting, Value", settings.items())
    yield _table(
        "sources",
        "The sources, each with its checksum or commit.",
        "Source, Digest",
        ((source.name + _checkout(source), source.digest) for source in run.sources),
    )
    compilers = (build.compiler for build in analysis.builds.values())
    yield _table(
        "toolchains",
        "The compilers.",
        "Compiler, Version, Target, Origin, SHA-256 of the image",
        ((c.name, c.version, c.target, c.origin, c.image_sha256) for c in compilers),
    )
    yield _table(
        "raw",
        "The raw files of the timing.",
        "Job, Started, SLURM job, Processor, Microcode, File, SHA-256",
        (
            (job.name, job.started, job.slurm_job_id, job.cpu_model, job.microcode, *file)
            for jobs in analysis.machines.values()
            for job in jobs
            for file in job.files.items()
        ),
    )
