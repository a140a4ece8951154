"""Finds what no release can have written, in records that are otherwise well formed."""

from collections.abc import Iterator

from pqcycles.model.protocols import PROTOCOLS
from pqcycles.model.runfolder.records import JobRecord, Method, RunRecord

_MOST_INCHES = 200


def problems_of_run(run: RunRecord) -> Iterator[str]:
    schemes, look = {scheme.name for scheme in run.schemes}, run.appearance
    compilers = {*run.study.compilers, *run.toolchains}
    yield from _problems_of_method(run.method, is_measured=not run.imports)
    in_range = run.study.precision > 0 and run.study.budget > 0 and 0 <= run.study.jobs < 2**31
    if not (in_range or run.imports):
        yield "the study's precision, budget or number of jobs is out of range"
    if not (run.study.variants and run.study.compilers and (schemes or run.imports)):
        yield "the study needs a scheme, a variant and a compiler"
    if schemes != set(run.study.schemes) or not run.variants.keys() >= set(run.study.variants):
        yield "it does not describe the schemes and variants that its study names"
    for build in run.builds:
        if not (
            build.scheme in schemes
            and build.variant in run.variants
            and build.compiler in compilers
        ):
            yield "a build names a scheme, variant or compiler that the study lacks"
    if not all(
        0.5 <= size <= _MOST_INCHES for size in (look.width, look.column_width, look.height)
    ):
        yield "a length of the appearance is out of range"
    if not (1 <= look.font_size <= 100 and 1 <= look.dpi <= 1200):
        yield "the appearance's font size or dpi is out of range"


def problems_of_job(job: JobRecord) -> Iterator[str]:
    yield from _problems_of_method(job.method, is_measured=True)
    clock = job.calibration
    scales = (clock.ticks_per_second, clock.step, clock.probe_cycles or 1)
    if not all(0 < scale < 1e15 for scale in scales):
        yield "its clock's calibration is out of range"
    if not (0 <= job.seconds < 1e15 and 0 < job.budget < 1e15 and job.precision > 0):
        yield "its time, budget or precision is out of range"
    if any("/" in name or not name.strip(".") for name in job.files):
        yield "it lists a file outside its own folder"


def _problems_of_method(method: Method, *, is_measured: bool) -> Iterator[str]:
    if method.protocol not in PROTOCOLS:
        yield "its protocol is unknown"
    elif method.rules.has_samples != is_measured:
        yield "its protocol does not match where its results come from"
    elif any(method.counts.get(name, -1) < (name != "warm_ups") for name in method.rules.counts):
        yield "it lacks a count that its protocol needs"
