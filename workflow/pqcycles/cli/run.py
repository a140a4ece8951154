"""`pqcycles run`: checks, locks, and calls Snakemake."""

import math
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress

from pqcycles.cli.cluster_watch import Abandoned, ClusterWatch
from pqcycles.cli.snakemake_process import Snakemake, only_looks
from pqcycles.cli.terminal import say, show_results, warn
from pqcycles.exchange.artifact.stored_inputs import keep_inputs
from pqcycles.features import registry
from pqcycles.model.node import this_node
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import report_is_fresh
from pqcycles.model.runfolder.lock import lock_run_folder, require_usable, require_writable_cache
from pqcycles.model.runfolder.results import require_anything_timed
from pqcycles.pipeline import receipts
from pqcycles.planning.pending import Job, Work, pending_work, planned_jobs, work_seconds
from pqcycles.slurm import resources
from pqcycles.slurm.preflight import check_plan
from pqcycles.slurm.profile import Profile
from pqcycles.util.errors import Failure
from pqcycles.util.progress import Event

_FULL_BELOW_BYTES = 1 << 20
_DRAWING = {"--dag", "--rulegraph", "--filegraph", "--d3dag"}  # their output is for other programs


def run_study(plan: Plan, folder: RunFolder, profile: Profile, arguments: list[str]) -> None:
    require_usable(folder)
    require_writable_cache()
    jobs = planned_jobs(plan, submitted=profile.submits)
    looking = only_looks(arguments)
    if (
        profile.submits
        and pending_work(plan, folder, jobs)
        and (shutil.which("sbatch") or not looking)
    ):
        check_plan(plan)

    if not profile.submits:
        _warn_if_beside_an_allocation()

    with (
        lock_run_folder(folder),
        ClusterWatch(folder, active=profile.submits and not looking) as watch,
    ):
        watch.wait_for_earlier_jobs()
        work = pending_work(plan, folder, jobs)
        if not _DRAWING & {argument.partition("=")[0] for argument in arguments}:
            say(_forecast(plan, work, submits=profile.submits))
            for settings in registry.settings():
                for text in settings.warnings(plan):
                    warn(text)
        if looking:
            plan.save(folder.path / receipts.PLAN.format(plan=plan.key))
            if Snakemake(plan, folder, profile, arguments).show():
                raise Failure("Snakemake failed; its message is above.")
            return
        if work or arguments or not report_is_fresh(folder, plan.run):
            _work(plan, folder, Snakemake(plan, folder, profile, arguments), watch)
            # Only building shows that a binary has changed, as when an image ends a fallback.
            if _pairs(pending_work(plan, folder, jobs)) - _pairs(work):
                say("A binary has changed, so its earlier jobs are set aside and measured again.")
                _work(plan, folder, Snakemake(plan, folder, profile, arguments), watch)
        else:
            keep_inputs(plan, folder)
    # Arguments may have named another target, and left an earlier report behind.
    if not arguments or report_is_fresh(folder, plan.run):
        show_results(folder)
        require_anything_timed(folder)


def _pairs(work: Mapping[Job, Iterable[str]]) -> set[tuple[Job, str]]:
    return {(job, scheme) for job, schemes in work.items() for scheme in schemes}


def _work(plan: Plan, folder: RunFolder, snakemake: Snakemake, watch: ClusterWatch) -> None:
    receipts.clear(folder)
    plan.save(folder.path / receipts.PLAN.format(plan=plan.key))
    try:
        errors = snakemake.run(watch.look)
    except Abandoned:
        errors = []
    if errors is not None:
        raise _failure(folder, errors, watch.causes())
    receipts.clear(folder)


def _warn_if_beside_an_allocation() -> None:
    if (job := os.environ.get("SLURM_JOB_ID")) and "SLURMD_NODENAME" not in os.environ:
        warn(
            f"This shell holds the SLURM job {job} but does not run in it, so this measures on "
            f"{this_node()}. To measure on the job's node, use `srun pqcycles run`."
        )


def _forecast(plan: Plan, work: Mapping[Job, Mapping[str, Work]], *, submits: bool) -> str:
    name, jobs = plan.run.study.name, len(work)
    if not jobs:
        return f"Study {name}: nothing is left to measure."
    each = (work_seconds(plan, own) for schemes in work.values() for own in schemes.values())
    minutes = math.ceil(sum(each) / 60)
    builds = f"{len(plan.recipes)} build{'s' * (len(plan.recipes) > 1)}"
    count = f"Study {name}: {builds}, and {jobs} measuring job{'s' * (jobs > 1)}"
    if not submits:
        return f"{count} here, of at most about {minutes} min in all."
    return (
        f"{count} for SLURM: at most about {minutes + math.ceil(jobs / 4)} node-minutes in all. "
        f"Each asks for {resources.minutes(plan)} min and {resources.memory_mb(plan)} MB."
    )


def _last_complaint(folder: RunFolder) -> str:
    """For a failure that none of our steps reported."""
    with suppress(OSError):
        log = (folder.logs / "snakemake.log").read_text(errors="replace")
        this_run = log.rpartition("Using profile")[2]
        if found := re.search(r"^.*(Error|Exception|error:).*(\n.+){0,2}", this_run, re.MULTILINE):
            return f"Snakemake failed: {' '.join(found[0].split())[:500]}"
    return "Snakemake failed."


def _failure(folder: RunFolder, errors: list[Event], causes: list[str]) -> Failure:
    reasons = list(dict.fromkeys([*(error.text for error in errors), *causes]))
    with suppress(OSError):
        if shutil.disk_usage(folder.path).free < _FULL_BELOW_BYTES and not any(
            "is full" in r for r in reasons
        ):
            reasons.append(f"{folder.path}: the disk is full. Free some space.")
    failure = Failure(
        "\n".join(reasons or [_last_complaint(folder)])
        + "\nFinished jobs are kept, and the same command goes on from here. "
        + f"The log is {folder.logs / 'snakemake.log'}."
    )
    failure.exit_status = max((int(error.number) for error in errors), default=1)
    return failure
