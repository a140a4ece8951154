"""Selects the stored jobs that match the current study. The others stay on disk, unused."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pqcycles.model.runfolder.records import BuildEntry, BuildRecord, JobRecord, RunRecord


@dataclass(frozen=True)
class Selection:
    used: dict[str, list[JobRecord]]  # the timing jobs, by scheme
    passes: dict[str, list[JobRecord]]  # all others, by scheme
    set_aside: list[tuple[JobRecord, str]]  # with the reason


def compiled_entries(run: RunRecord) -> dict[str, list[BuildEntry]]:
    """Returns, by scheme, the builds that have something to compile."""
    entries: dict[str, list[BuildEntry]] = {scheme.name: [] for scheme in run.schemes}
    for entry in run.builds:
        if not entry.lacking:
            entries[entry.scheme].append(entry)
    return entries


def select_jobs(
    run: RunRecord, builds: Mapping[str, BuildRecord], jobs: Iterable[JobRecord]
) -> Selection:
    entries = compiled_entries(run)
    used: dict[str, list[JobRecord]] = defaultdict(list)
    passes: dict[str, list[JobRecord]] = defaultdict(list)
    set_aside = []
    for job in jobs:
        if reason := _reason_to_set_aside(job, run, entries.get(job.scheme), builds):
            set_aside.append((job, reason))
        else:
            (passes if job.pass_name else used)[job.scheme].append(job)
    return Selection(dict(used), dict(passes), set_aside)


def _same_machine_code(
    job: JobRecord, run: RunRecord, entry: BuildEntry, build: BuildRecord | None
) -> bool:
    """Unknown, and so false, until the build has been compiled from the current sources."""
    return (
        build is not None
        and build.harness_sources == run.harness_sources(entry)
        and build.machine_code == job.machine_code.get(entry.key)
    )


def _reason_to_set_aside(
    job: JobRecord,
    run: RunRecord,
    wanted: list[BuildEntry] | None,
    builds: Mapping[str, BuildRecord],
) -> str | None:
    if not wanted:
        return "the scheme left the study"
    if job.pass_name and job.pass_name not in run.passes:
        return f"the study no longer asks for {job.pass_name}"
    same_code = all(_same_machine_code(job, run, entry, builds.get(entry.key)) for entry in wanted)
    changes = [
        key.replace("_", " ")
        for key, value in run.method
        if getattr(job.method, key) != value and not (key == "harness" and same_code)
    ]
    if job.pass_name and job.settings != run.passes[job.pass_name].settings:
        changes.append(f"settings of {job.pass_name}")
    by_key = {build.key: build for build in job.builds}
    by_variant = {build.variant: build for build in job.builds}
    for entry in [] if same_code else wanted:
        if timed := by_key.get(entry.key):
            if timed.parts.get("harness") != entry.parts.get("harness"):
                changes.append("harness")
            elif entry.key in builds and builds[entry.key].sha256 != timed.sha256:
                changes.append("binary")
        elif earlier := by_variant.get(entry.variant):
            same_compiler = (
                b for b in job.builds if b.variant == entry.variant and b.compiler == entry.compiler
            )
            parts = next(same_compiler, earlier).parts
            changed = [part for part in entry.parts if parts.get(part) != entry.parts[part]]
            changes += changed or ["compiler"]
        else:
            return f"the variant {entry.variant} is new, and compared variants must share a job"
    if changes:
        return f"the {' and '.join(dict.fromkeys(changes))} changed"
    if job.control and all(entry.key != job.control for entry in wanted):
        return "its control is a copy of a variant that left the study"
    if run.study.timeout > job.timeout and any(build.status == "timeout" for build in job.builds):
        return "a build timed out, and the timeout has been raised"
    has_counts = job.method.counts or "counts" in job.settings
    if run.study.budget > job.budget and job.ended_by == "budget" and has_counts:
        return "the budget cut its counts short, and has been raised"
    return None
