"""Refuses, before anything is queued, what SLURM would reject or leave waiting for ever."""

import getpass
import os
import re
import shlex
import shutil

from pqcycles.model.names import unknown
from pqcycles.model.plan import Plan, Submission
from pqcycles.planning.pending import ANY_NODE
from pqcycles.slurm.resources import memory_mb, minutes, placement_options
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.programs import attempt, output_tail

ANSWER_SECONDS = 60
_UNUSABLE = re.compile(r"down|drain|fail|inval|unk|future|\*")  # * marks one that does not answer


def outside_any_allocation() -> dict[str, str]:
    """Our environment, without the variables that would tie a new job to the current allocation."""
    inside = "SLURM_JOB_ID" in os.environ
    return {
        name: value
        for name, value in os.environ.items()
        if not (inside and name.startswith("SLURM")) or name.startswith("SLURM_CONF")
    }


def slurm_output(*command: str) -> str:
    if not shutil.which(command[0]):
        raise BadInput(
            f"`{command[0]}` is not on PATH. Run this on a login node, or use --profile local."
        )
    result = attempt(command, timeout=ANSWER_SECONDS)
    if result.returncode:
        raise Failure(
            f"SLURM does not answer ({command[0]}: {output_tail(result, 1)}). Check `sinfo`."
        )
    return result.stdout


def _rows(*command: str) -> list[list[str]]:
    return [line.split("|", command[-1].count("|")) for line in slurm_output(*command).splitlines()]


def node_faults() -> dict[str, str]:
    """For every node, why it takes no jobs, or an empty string if it does."""
    return {
        node: f"{state.rstrip('*')}{', not answering' * ('*' in state)}{f' ({reason})' * (reason != 'none')}"
        if _UNUSABLE.search(state)
        else ""
        for node, state, reason in _rows(
            "sinfo", "--all", "--noheader", "--Node", "--format=%N|%T|%E"
        )
    }


def has_accounting() -> bool:
    return "accounting_storage/slurmdbd" in slurm_output("scontrol", "show", "config")


def sbatch_options(
    submission: Submission, target: str, limit_minutes: int, megabytes: int
) -> list[str]:
    named = {
        name: getattr(submission, name) for name in ("partition", "account", "qos", "constraint")
    }
    options = [f"--{name}={value}" for name, value in named.items() if value]
    return [
        *options,
        "--ntasks=1",
        f"--time={limit_minutes}",
        f"--mem={megabytes}",
        *placement_options(submission, target),
    ]


def check_plan(plan: Plan) -> None:
    if plan.submission.hardware_threads and not plan.submission.exclusive:
        raise BadInput(
            "a study of threads needs the whole node. Give --exclusive, or measure on part of a "
            "node with `srun --cpus-per-task=N pqcycles run STUDY`."
        )
    check_submission(plan.submission, minutes(plan), memory_mb(plan))


def check_submission(submission: Submission, limit_minutes: int, megabytes: int) -> None:
    _check_extra_options(submission.extra_options)
    _check_nodes(submission.nodes)
    _check_partition(submission, limit_minutes)
    _check_account(submission.account)
    for target in submission.nodes or [ANY_NODE]:
        options = sbatch_options(submission, target, limit_minutes, megabytes)
        result = attempt(["sbatch", "--test-only", *options, "--wrap=true"], timeout=ANSWER_SECONDS)
        if result.returncode:
            raise BadInput(
                f"SLURM would refuse a job with {' '.join(options)}: {output_tail(result, 2)}. "
                "Check these settings against `sinfo` and `scontrol show node`."
            )


def _check_extra_options(options: str) -> None:
    if not options:
        return
    from snakemake_executor_plugin_slurm import validation

    try:
        shlex.split(options)
    except ValueError as error:
        raise BadInput(f"the profile's slurm_extra `{options}`: {error}. Fix its quotes.") from None
    for pattern, what in validation.get_forbidden_slurm_options().items():
        if re.search(pattern, options):
            raise BadInput(
                f"the profile's slurm_extra `{options}` sets the {what}, which Snakemake "
                "forbids there. Give it as a resource of its own."
            )


def _check_nodes(nodes: list[str]) -> None:
    faults = node_faults()
    for node in nodes:
        if node not in faults:
            raise BadInput(unknown("node", node, faults, listed_by="sinfo --Node"))
        if faults[node]:
            raise BadInput(
                f"the node {node} is {faults[node]}. Choose another, or wait until it is back."
            )


def _check_partition(submission: Submission, limit_minutes: int) -> None:
    rows = _rows("sinfo", "--all", "--noheader", "--Node", "--format=%P|%a|%l|%N")
    known = {row[0].rstrip("*") for row in rows}
    default = [row[0].rstrip("*") for row in rows if row[0].endswith("*")][:1]
    asked = submission.partition.split(",") if submission.partition else default
    for name in asked:
        if name not in known:
            raise BadInput(unknown("partition", name, sorted(known), listed_by="sinfo"))
    if len(asked) != 1:
        return  # SLURM chooses
    own = [row for row in rows if row[0].rstrip("*") == asked[0]]
    _, state, limit, _ = own[0]
    if state != "up":
        raise BadInput(f"the partition {asked[0]} is {state}. Choose another with --partition.")
    if (most := _limit_minutes(limit)) and limit_minutes > most and not submission.qos:
        raise BadInput(
            f"a job needs up to {limit_minutes} minutes, and the partition {asked[0]} allows {most}. "
            "Lower `budget`, set --time-limit, or choose another partition."
        )
    for node in submission.nodes:
        if all(row[3] != node for row in own):
            homes = ", ".join(row[0].rstrip("*") for row in rows if row[3] == node)
            raise BadInput(
                f"the node {node} is not in the partition {asked[0]}. Set --partition to one of: {homes}."
            )


def _limit_minutes(limit: str) -> int | None:
    found = re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+", limit)
    if not found:
        return None
    days, hours, rest = (int(part or 0) for part in found.groups())
    return (days * 24 + hours) * 60 + rest


def _check_account(account: str | None) -> None:
    """The same two questions that the plugin asks, which it asks only after everything is built."""
    if not account:
        return
    questions = (
        [
            "sacctmgr",
            "--noheader",
            "--parsable2",
            "show",
            "associations",
            f"user={getpass.getuser()}",
            "format=account",
        ],
        ["sshare", "--Users", "--noheader", "--parsable2", "--format=account"],
    )
    for question in questions:
        result = attempt(question, timeout=ANSWER_SECONDS)
        if result.returncode == 0 and (accounts := result.stdout.lower().split()):
            if account.lower() not in accounts:
                raise BadInput(unknown("account", account, accounts, listed_by="sshare --Users"))
            return
    if result.returncode:
        raise BadInput(
            f"the account {account} cannot be confirmed: this cluster lists no accounts "
            f"({output_tail(result, 1)}). Leave the account out."
        )
