"""Reads one scheme's jobs on one machine, and reduces them to replicates."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from pqcycles.analysis.comparison import BuildName
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.records import JobRecord, Method
from pqcycles.model.runfolder.samples import read_samples
from pqcycles.model.variant import CONTROL
from pqcycles.stats.arrays import Floats
from pqcycles.stats.published import published_replicates
from pqcycles.stats.quiet import load_causes, lower_peak, quiet_value
from pqcycles.stats.readings import interpret
from pqcycles.stats.replicates import (
    ARM,
    OF_A_SAMPLE,
    Replicates,
    arm_rows,
    judged,
    numbered,
    paired_replicates,
    without_stale_controls,
)


@dataclass(frozen=True)
class Measured:
    operations: dict[str, dict[BuildName, Replicates]]
    control_of: BuildName | None
    samples: dict[str, pd.DataFrame]  # by job, with each row's `cause`


def quiet_values(folder: RunFolder, jobs: Sequence[JobRecord]) -> dict[str, float | None]:
    """The probes' quiet value for each of a machine's jobs. Jobs on one CPU share what they saw."""
    probed = [job for job in jobs if job.files and job.method.rules.has_probes]
    own = {
        job.name: quiet_value(interpret(read_samples(folder, job), job.calibration))
        for job in probed
    }
    lowest: dict[int, float] = defaultdict(lambda: math.inf)
    for job in probed:
        for cpu in job.used_cpus:
            lowest[cpu] = min(lowest[cpu], own[job.name] or math.inf)
    known = {job.name: min(lowest[cpu] for cpu in job.used_cpus) for job in probed}
    return {
        name: lower_peak(own[name], value if math.isfinite(value) else None)
        for name, value in known.items()
    }


def read_scheme(
    folder: RunFolder,
    jobs: Sequence[JobRecord],
    quiet: Mapping[str, float | None],
    passed: Mapping[str, BuildName],
    operations: Sequence[str],
) -> Measured:
    """`passed` has the builds that passed the gate in every job, by key and in the study's order."""
    controls = (
        passed[job.control] for job in reversed(jobs) if job.control and job.control in passed
    )
    control_of = next(controls, None)
    submissions = list(dict.fromkeys((job.target, job.number) for job in jobs))
    samples = {
        job.name: _judged_samples(
            folder,
            job,
            (submissions.index((job.target, job.number)), place),
            quiet.get(job.name),
            control_of,
        )
        for place, job in enumerate(jobs)
        if job.files
    }
    if not samples:
        return Measured({}, None, {})
    columns = [*ARM, *OF_A_SAMPLE]
    pooled = pd.concat([frame[columns] for frame in samples.values()], ignore_index=True)
    names = [*passed.values(), *([BuildName(CONTROL, control_of.compiler)] if control_of else [])]
    found = dict(arm_rows(pooled))
    by_operation: dict[str, dict[BuildName, Replicates]] = {}
    for operation, name in product(operations, names):
        if (rows := found.get((operation, *name))) and (arm := _replicates(rows, jobs[0].method)):
            by_operation.setdefault(operation, {})[name] = arm
    return Measured(by_operation, control_of, samples)


def _replicates(rows: dict[str, Floats], method: Method) -> Replicates | None:
    if method.rules.has_probes:
        return paired_replicates(rows)
    arm = published_replicates(rows, method)
    return replace(arm, samples=arm.medians)  # in the SIMD study, a whole spin is one sample


def _judged_samples(
    folder: RunFolder,
    job: JobRecord,
    place: tuple[int, int],  # of its submission, and of its raw folder
    quiet: float | None,
    control_of: BuildName | None,
) -> pd.DataFrame:
    probed = job.method.rules.has_probes
    samples = interpret(read_samples(folder, job), job.calibration, probed=probed)
    if probed:
        samples = judged(samples, quiet, *place)
    else:
        samples = numbered(samples, *place).assign(cause=load_causes(samples), loss=math.nan)
    return without_stale_controls(samples, control_of)
