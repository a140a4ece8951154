"""Examines a node from a short SLURM job of its own."""

import secrets
import subprocess
import sys
from contextlib import suppress

from pydantic import ValidationError

from pqcycles.doctor.diagnosis import Examination
from pqcycles.model.plan import Memory, Submission
from pqcycles.slurm.controller import Controller, outside_any_allocation
from pqcycles.slurm.queue import Queue
from pqcycles.slurm.resources import sbatch_options
from pqcycles.slurm.watch import ClusterWatch, Say
from pqcycles.util.errors import Failure
from pqcycles.util.places import CACHE_VARIABLE, cache_folder
from pqcycles.util.programs import output_tail

MINUTES = 5
MEMORY = Memory(megabytes=1000)


def examine_node(submission: Submission, node: str, say: Say, warn: Say) -> Examination:
    controller = Controller(submission.cluster)
    queue = Queue(controller, f"pqcycles-doctor-{secrets.token_hex(4)}")
    watch = ClusterWatch(queue, say, warn, active=True)
    options = sbatch_options(submission, node, MINUTES, MEMORY)
    options.remove("--no-requeue")  # only sbatch has this option
    command = ["srun", "--quiet", f"--job-name={queue.prefix}", *options, sys.executable]
    cache = {CACHE_VARIABLE: str(cache_folder())}
    with subprocess.Popen(
        [*command, "-m", "pqcycles.doctor.examine"],
        env=outside_any_allocation() | controller.environment | cache,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as srun:
        try:
            printed, errors = _output(srun, watch)
        finally:
            srun.terminate()  # this gives up its place in the queue, as SIGKILL would not
    try:
        # A site's prolog may print first.
        return Examination.model_validate_json(printed.strip().rpartition("\n")[2])
    except ValidationError:
        result = subprocess.CompletedProcess(command, srun.returncode, printed, errors)
        unexplained = f"{output_tail(result)}. The node must see {sys.executable}."
        raise Failure(f"no report from {node}: {' '.join(watch.causes()) or unexplained}") from None


def _output(srun: subprocess.Popen[str], watch: ClusterWatch) -> tuple[str, str]:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return srun.communicate(timeout=1)
        watch.poll()
