"""Refuses, before anything is queued, what SLURM would reject or leave waiting for ever."""

import getpass
import re
import shlex

from pqcycles.model.names import unknown
from pqcycles.model.plan import Memory, Plan, Submission
from pqcycles.planning.pending import ANY_NODE
from pqcycles.slurm.controller import Controller
from pqcycles.slurm.resources import memory, minutes, sbatch_options
from pqcycles.util.errors import BadInput
from pqcycles.util.programs import output_tail


def check_plan(plan: Plan) -> None:
    if plan.submission.hardware_threads and not plan.submission.exclusive:
        raise BadInput(
            "a study of threads needs the whole node. Give --exclusive, or measure on part of a "
            "node with `srun --cpus-per-task=N pqcycles run STUDY`."
        )
    check_submission(plan.submission, minutes(plan), memory(plan))


def check_submission(submission: Submission, limit_minutes: int, asked: Memory) -> None:
    controller = Controller(submission.cluster)
    _check_extra_options(submission.extra_options)
    _check_cluster(controller)
    _check_nodes(controller, submission.nodes)
    _check_partition(controller, submission, limit_minutes)
    _check_account(controller, submission.account)
    for target in submission.nodes or [ANY_NODE]:
        options = sbatch_options(submission, target, limit_minutes, asked)
        result = controller.attempt("sbatch", "--test-only", *options, "--wrap=true")
        if result.returncode:
            raise BadInput(
                f"SLURM would refuse a job with {' '.join(options)}: {output_tail(result, 2)}. "
                "Check these settings against `sinfo` and `scontrol show`."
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


def _check_cluster(controller: Controller) -> None:
    if controller.cluster and (result := controller.attempt("sinfo", "--summarize")).returncode:
        raise BadInput(
            f"the profile's cluster {controller.cluster} cannot be reached "
            f"({output_tail(result, 2)}). Check its name with `sacctmgr show clusters`."
        )


def _check_nodes(controller: Controller, nodes: list[str]) -> None:
    faults = controller.node_faults()
    for node in nodes:
        if node not in faults:
            raise BadInput(unknown("node", node, faults, listed_by="sinfo --Node"))
        if faults[node]:
            raise BadInput(
                f"the node {node} is {faults[node]}. Choose another, or wait until it is back."
            )


def _check_partition(controller: Controller, submission: Submission, limit_minutes: int) -> None:
    rows = controller.rows("sinfo", "--Node", columns="%P|%a|%l|%N")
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


def _check_account(controller: Controller, account: str | None) -> None:
    """The same two questions that the plugin asks, which it asks only after everything is built."""
    if not account:
        return
    questions = (
        ("sacctmgr", "show", "associations", f"user={getpass.getuser()}", "format=account"),
        ("sshare", "--Users", "--format=account"),
    )
    for program, *question in questions:
        result = controller.attempt(program, "--noheader", "--parsable2", *question)
        if result.returncode == 0 and (accounts := result.stdout.lower().split()):
            if account.lower() not in accounts:
                raise BadInput(unknown("account", account, accounts, listed_by="sshare --Users"))
            return
    if result.returncode:
        raise BadInput(
            f"the account {account} cannot be confirmed: this cluster lists no accounts "
            f"({output_tail(result, 1)}). Leave the account out."
        )
