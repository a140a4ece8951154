"""What a measuring job asks of SLURM, worked out from the study."""

import math
import shlex

from pqcycles.model.plan import Memory, Plan, Submission
from pqcycles.planning.pending import ANY_NODE, HERE
from pqcycles.slurm.profile import SETTING_OF_RESOURCE

_START_UP_SECONDS = 180  # Snakemake on the node, the image and the calibration
_GATE_SECONDS_PER_BUILD = 10
_BASE_MB = 1000
_MB_PER_SECOND = 25  # samples, and the copies that the analysis makes of them
_MOST_SAMPLES_MB = 2000
_HELD_MB_PER_SECOND, _MOST_HELD_MB = 0.5, 200  # of one scheme
_MB_PER_WORKER = 16  # the stack and keys of the largest schemes


def minutes(plan: Plan) -> int:
    if plan.submission.time_limit:
        return math.ceil(plan.submission.time_limit / 60)
    study = plan.run.study
    each = study.budget + sum(own.seconds for own in plan.run.passes.values())
    measuring = 1.25 * each * len(study.schemes)
    gating = plan.timeout + _GATE_SECONDS_PER_BUILD * len(plan.recipes)
    return math.ceil((_START_UP_SECONDS + gating + measuring) / 60)


def memory_mb(plan: Plan) -> int:
    samples = min(_MOST_SAMPLES_MB, math.ceil(_MB_PER_SECOND * plan.run.study.budget))
    # Until the pooled budget is spent, the other schemes' samples are held too.
    held = min(_MOST_HELD_MB, _HELD_MB_PER_SECOND * plan.run.study.budget)
    samples += math.floor(held * (len(plan.run.schemes) - 1))
    return _BASE_MB + samples + _MB_PER_WORKER * plan.submission.workers


def memory(plan: Plan) -> Memory:
    return plan.submission.memory or Memory(megabytes=memory_mb(plan))


def cpus_per_task(plan: Plan) -> int:
    """A negative number leaves the option out, since an exclusive job has every CPU."""
    return -1 if plan.submission.exclusive else 1


def placement_options(submission: Submission, target: str) -> list[str]:
    # A requeued job would wait without end for a node that has died.
    options = [*shlex.split(submission.extra_options), "--no-requeue"]
    if submission.exclusive:
        options.append("--exclusive")
    if submission.hardware_threads:  # many sites give one thread of each core by default
        options.append("--hint=multithread")
    # Last, or the plugin would take a node called rack-c for the option -c.
    return options if target in (ANY_NODE, HERE) else [*options, f"--nodelist={target}"]


def sbatch_options(
    submission: Submission, target: str, limit_minutes: int, asked: Memory
) -> list[str]:
    """What the plugin will ask of sbatch."""
    settings = {
        name: getattr(submission, name)
        for name in ("partition", "account", "qos", "constraint", "reservation")
    }
    settings |= {"ntasks": 1, "time": limit_minutes}
    settings["mem-per-cpu" if asked.per_cpu else "mem"] = asked.megabytes
    options = [f"--{name}={value}" for name, value in settings.items() if value]
    return [*options, *placement_options(submission, target)]


def named_resources(submission: Submission) -> dict[str, str]:
    """Under the SLURM plugin's names. One that is not set is left to the profile."""
    values = {theirs: getattr(submission, ours) for theirs, ours in SETTING_OF_RESOURCE.items()}
    return {name: value for name, value in values.items() if value}
