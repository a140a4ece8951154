import sys

from snakemake.utils import min_version

from pqcycles.pipeline import receipts
from pqcycles.pipeline.report_items import exhibits
from pqcycles.pipeline.slurm_patches import mend_executors
from pqcycles.pipeline.wiring import Wiring

min_version("9.0")
mend_executors()

wiring = Wiring(
    config,
    workflow.configfiles,
    main=workflow.is_main_process,
    submits=lambda: workflow.non_local_exec,
)
# By exec, so that a step is Snakemake's own child, and ends when that is killed.
STEP = ["exec", sys.executable, "-m", "pqcycles.pipeline.steps"]


workdir: wiring.folder


report: "workflow/rules/report.rst"


wildcard_constraints:
    plan="[0-9a-f]+",
    key="[0-9a-f]+",
    number="[0-9]+",


rule all:
    input:
        wiring.outstanding,
        "paper.pdf",
        exhibits,


include: "workflow/rules/prepare.smk"
include: "workflow/rules/build.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/report.smk"


onstart:
    wiring.start()


onsuccess:
    wiring.finish(succeeded=True)


onerror:
    wiring.finish(succeeded=False)
