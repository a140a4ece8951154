import sys

from snakemake.utils import min_version

from pqcycles.pipeline import receipts
from pqcycles.pipeline.report_items import report_items
from pqcycles.pipeline.slurm_patches import patch_executors
from pqcycles.pipeline.wiring import Wiring

min_version("9.0")
patch_executors()

wiring = Wiring(config, workflow)
# With exec, a step is Snakemake's own child, and ends when Snakemake is killed.
STEP = ["exec", sys.executable, "-m", "pqcycles.pipeline.steps"]


workdir: wiring.folder.path


report: "workflow/rules/report.rst"


wildcard_constraints:
    job="[0-9]+",


rule all:
    """Measure what the study still lacks, and bring the report up to date."""
    input:
        "paper.pdf",
        wiring.if_stale("paper"),
        report_items,
    log:
        "logs/all.log",


include: "workflow/rules/prepare.smk"
include: "workflow/rules/build.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/report.smk"


onstart:
    wiring.start()


onsuccess:
    wiring.finish(log, succeeded=True)


onerror:
    wiring.finish(log, succeeded=False)
