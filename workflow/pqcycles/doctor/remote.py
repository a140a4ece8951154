"""Examines a node from a short SLURM job of its own."""

import subprocess
import sys

from pydantic import ValidationError

from pqcycles.doctor.diagnosis import Examination
from pqcycles.model.plan import Submission
from pqcycles.slurm.preflight import outside_any_allocation, sbatch_options
from pqcycles.util.errors import Failure
from pqcycles.util.places import cache_folder
from pqcycles.util.programs import output_tail

MINUTES = 5
MEGABYTES = 1000


def examine_node(submission: Submission, node: str) -> Examination:
    options = sbatch_options(submission, node, MINUTES, MEGABYTES)
    options.remove("--no-requeue")  # only sbatch has this option
    command = ["srun", "--quiet", "--job-name=pqcycles-doctor", *options, sys.executable]
    with subprocess.Popen(
        [*command, "-m", "pqcycles.doctor.examine"],
        env=outside_any_allocation() | {"PQCYCLES_CACHE": str(cache_folder())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as srun:
        try:
            printed, errors = srun.communicate()
        finally:
            srun.terminate()  # this gives up its place in the queue, as SIGKILL would not
    try:
        # A site's prolog may print first.
        return Examination.model_validate_json(printed.strip().rpartition("\n")[2])
    except ValidationError:
        result = subprocess.CompletedProcess(command, srun.returncode, printed, errors)
        raise Failure(
            f"no report from {node}: {output_tail(result)}. The node must see {sys.executable}."
        ) from None
