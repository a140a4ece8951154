"""What pqcycles itself costs, through its command line."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks.findings import Effort, Finding
from benchmarks.rig import COMMAND, Rig
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint
from pqcycles.util.progress import Listener

_COUNTED = ("compiling", "measuring", "rendering")
_PLANNED_BUILDS = 2000
# A child's peak memory starts at its parent's, so a small process stands in between.
_PEAK_KILOBYTES = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _cost(home: Path, *arguments: str | Path) -> Cost:
    started = time.monotonic()
    command = [sys.executable, "-c", _PEAK_KILOBYTES, *COMMAND, *arguments]
    process = subprocess.run(command, cwd=home, stdout=subprocess.PIPE, check=False)
    if process.returncode:
        raise Failure(f"pqcycles {' '.join(map(str, arguments))} failed")
    return Cost(time.monotonic() - started, int(process.stdout) / 1024)


def warm_run(rig: Rig, effort: Effort) -> Iterator[Finding]:
    rig.write("warm.yaml", yaml.safe_dump({"schemes": list(effort.study_schemes)}))
    rig.run(schemes=list(effort.study_schemes), jobs=1, budget="0.1s")  # warms the caches
    folder = RunFolder(rig.home / "warm")
    whole = _cost(rig.home, "run", "warm.yaml", "--out", folder.path).seconds
    events = Listener(folder.logs / "events").news()
    rest = whole - sum(e.number for e in events if e.kind == "spent" and e.text in _COUNTED)
    yield Finding(
        "Share of a warm run in neither compiling, measuring nor rendering",
        f"{rest / whole:.0%} ({rest:.1f} s of {whole:.0f} s)",
        "15%",
        rest < 0.15 * whole,
    )
    again = _cost(rig.home, "run", "warm.yaml", "--out", folder.path).seconds
    report = _cost(rig.home, "report", folder.path)
    raw = sum(file.stat().st_size for file in folder.raw.glob("*/*")) / 1e6
    yield Finding(
        "That run; with nothing left to do; `report`; raw data",
        f"{whole:.0f} s; {again:.1f} s; {report.seconds:.0f} s and {report.megabytes:.0f} MiB; {raw:.1f} MB",
        "50 s; 5 s; 45 s and 1 GiB; 15 MB",
        whole <= 50
        and again <= 5
        and report.seconds <= 45
        and report.megabytes <= 1024
        and raw <= 15,
    )


def _multiplied(original: RunFolder, path: Path, schemes: int, jobs: int) -> Path:
    """Copies of one real job, under other names and numbers."""
    run, (job,) = original.record(), original.jobs()
    builds = original.build_records(run)
    files = {name: (original.raw / job.name / name).read_bytes() for name in job.files}
    names = [f"Copy-{number}" for number in range(schemes)]
    folder, entries = RunFolder(path), []
    path.mkdir()
    for name in names:
        keys = {entry.key: fingerprint(name, entry.key) for entry in run.builds}
        for entry in run.builds:
            entries.append(entry.model_copy(update={"scheme": name, "key": keys[entry.key]}))
            builds[entry.key].save(folder.build_file(entries[-1]))
        gates = [gate.model_copy(update={"key": keys[gate.key]}) for gate in job.builds]
        for number in range(1, jobs + 1):
            changes = {
                "name": f"{name}.{number}",
                "scheme": name,
                "number": number,
                "builds": gates,
            }
            folder.store_job(
                job.model_copy(update=changes | {"control": keys[str(job.control)]}), files
            )
    study = run.study.model_copy(update={"schemes": names, "jobs": jobs})
    records = [run.schemes[0].model_copy(update={"name": name}) for name in names]
    run.model_copy(update={"study": study, "schemes": records, "builds": entries}).save(
        folder.record_file
    )
    return path


def growth(rig: Rig, _: Effort) -> Iterator[Finding]:
    rig.run(schemes="ML-KEM-512", jobs=1, budget="5s")
    base, *larger = (
        _cost(
            rig.home,
            "report",
            _multiplied(rig.latest, rig.home / f"grown-{schemes}-{jobs}", schemes, jobs),
        )
        for schemes, jobs in ((1, 1), (10, 1), (1, 10))
    )
    for what, cost in zip(("schemes", "samples"), larger, strict=True):
        ratios = cost.seconds / base.seconds, cost.megabytes / base.megabytes
        yield Finding(
            f"`report` with ten times the {what}",
            "{:.1f}x time, {:.1f}x memory".format(*ratios),
            "10x",
            max(ratios) <= 10,
        )

    scheme = rig.catalogue.schemes["ML-KEM-512"]
    manifest = scheme.manifest.model_dump(exclude_defaults=True, exclude={"inner"})
    manifest["implementations"] = {
        name: manifest["implementations"][name] for name in ("ref", "avx2")
    }
    placeholders = scheme.parameters.placeholders
    manifest["sets"] = {
        f"Many-{n}": {"placeholders": dict(placeholders)} for n in range(_PLANNED_BUILDS // 4)
    }
    home = rig.home / "planning"
    rig.write("planning/kems/many.yaml", yaml.safe_dump(manifest))
    rig.write("planning/many.yaml", yaml.safe_dump({"schemes": list(manifest["sets"])}))
    seconds = _cost(home, "run", "many.yaml", "--", "-n").seconds
    yield Finding(
        f"Planning {_PLANNED_BUILDS:,} builds, with `-- -n`",
        f"{seconds:.1f} s",
        "30 s",
        seconds < 30,
    )
