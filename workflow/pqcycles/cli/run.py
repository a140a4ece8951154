"""`pqcycles run`: starts Snakemake for a plan, and shows the results."""

from pathlib import Path

from pqcycles.cli.terminal import say, show_results, warn
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import report_is_fresh
from pqcycles.model.runfolder.results import require_anything_timed
from pqcycles.pipeline.snakemake_process import only_inspects, prints_graph
from pqcycles.pipeline.supervisor import Supervisor
from pqcycles.slurm.profile import Profile


def run_study(
    plan: Plan, study_file: Path, folder: RunFolder, profile: Profile, arguments: list[str]
) -> None:
    supervisor = Supervisor(plan, study_file, folder, profile, say, warn)
    supervisor.check(inspecting=only_inspects(arguments))
    if only_inspects(arguments):
        if not prints_graph(arguments):  # another program reads that output
            supervisor.forecast(supervisor.pending())
        supervisor.inspect(arguments)
        return
    with supervisor.running() as complete:
        if arguments or not complete:
            supervisor.run_snakemake(arguments)
    # The arguments may have named another target, and left an earlier report in place.
    if not arguments or report_is_fresh(folder, plan.run):
        show_results(folder)
        require_anything_timed(folder)
