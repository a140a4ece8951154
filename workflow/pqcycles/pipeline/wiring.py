"""The inputs and resources of the rules, which run with the run folder as their working folder."""

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pqcycles.model.plan import Plan, Recipe
from pqcycles.model.runfolder.freshness import PARTS, Part, stale_parts
from pqcycles.model.runfolder.selection import compiled_entries
from pqcycles.pipeline import receipts
from pqcycles.pipeline.standalone import Standalone
from pqcycles.pipeline.supervisor import SUBMITS_VARIABLE
from pqcycles.pipeline.wildcards import WildcardValues
from pqcycles.slurm import resources

Wildcards = Any
_MOST_SUBMITTED_BUILD_THREADS = 2


class Wiring:
    """Under `pqcycles run`, and in a job, the plan is frozen already. Otherwise this makes it."""

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self._standalone = None
        if frozen := os.environ.get(receipts.PLAN_VARIABLE):
            self.plan, self.folder = Plan.read(Path(frozen)), receipts.run_folder_of(Path(frozen))
            self._submits = bool(os.environ.get(SUBMITS_VARIABLE))
        else:
            self._standalone = Standalone(config, workflow)
            self.plan, self.folder = self._standalone.plan, self._standalone.folder
            self._submits = self._standalone.profile.submits
        self._values = WildcardValues(self.plan)
        self._entries = compiled_entries(self.plan.run)
        # A job's own Snakemake runs one rule, and need not know what else is left.
        self._pending, self._stale = {}, PARTS
        if workflow.is_main_process:
            self._pending = receipts.outstanding(self.plan, self.folder, submitted=self._submits)
            self._stale = PARTS if self._pending else stale_parts(self.folder, self.plan.run)

    def if_stale(self, part: Part) -> list[str]:
        """A further output for a rule that has to run, as Snakemake will find it missing."""
        return [receipts.REPORTED.format(part=part)] if part in self._stale else []

    def pending_measurements(self, _: Wildcards) -> list[str]:
        return [
            receipts.MEASURED.format(node=self._values.node.of[job.target], job=job.number)
            for job in self._pending
        ]

    def pending_builds(self, _: Wildcards) -> list[str]:
        # Snakemake calls this after it has the executor's settings, and before it uses them.
        if self._standalone:
            self._standalone.configure_executor()
        schemes = dict.fromkeys(scheme for work in self._pending.values() for scheme in work)
        return [receipts.SCHEME_BUILT.format(scheme=self._values.scheme.of[s]) for s in schemes]

    def _recipes(self, wildcards: Wildcards) -> list[Recipe]:
        entries = self._entries[self._values.scheme.key[wildcards.scheme]]
        return [self.plan.recipes[entry.key] for entry in entries]

    def _toolchain(self, key: str) -> str:
        return receipts.TOOLCHAIN.format(compiler=self._values.compiler.of[key])

    def harness_toolchain(self, _: Wildcards) -> str:
        return self._toolchain(self.plan.harness_toolchain)

    def sources_and_toolchains(self, wildcards: Wildcards) -> list[str]:
        recipes = self._recipes(wildcards)
        sources = {receipts.SOURCE.format(source=self._values.source.of[r.source]) for r in recipes}
        return sorted(sources | {self._toolchain(recipe.toolchain) for recipe in recipes})

    def build_threads(self, wildcards: Wildcards) -> int:
        builds = len(self._recipes(wildcards))
        submitted = self.plan.submission.submit_builds
        return min(builds, _MOST_SUBMITTED_BUILD_THREADS) if submitted else builds

    def build_resources(self) -> dict[str, Any]:
        if not self.plan.submission.submit_builds:
            return {}
        return {"runtime": 30, "mem_mb": 2000, **self._site_resources()}

    @property
    def measure_threads(self) -> int:
        """A local job takes every core, so that Snakemake starts nothing beside it."""
        return 1 if self._submits else sys.maxsize

    def measure_resources(self) -> dict[str, Any]:
        def options(wildcards: Wildcards) -> str:  # the plugin hands this to a shell as it is
            target = self._values.node.key[wildcards.node]
            return shlex.join(resources.placement_options(self.plan.submission, target))

        return {
            "slurm_extra": options,
            "runtime": resources.minutes(self.plan),
            "mem_mb": resources.memory_mb(self.plan),
            "mem_mb_per_cpu": 0,  # the plugin would prefer a profile's default to our mem_mb
            "cpus_per_task": resources.cpus_per_task(self.plan),
            **self._site_resources(),
        }

    def _site_resources(self) -> dict[str, str]:
        # An empty `mpi` asks nothing of sbatch, but keeps the plugin from starting an inner srun,
        # from which it would withhold SLURM_CONF and all but one of the node's CPUs.
        return resources.named_resources(self.plan.submission) | {"mpi": ""}

    def start(self) -> None:
        if self._standalone:
            self._standalone.start()

    def finish(self, logs: list[str], *, succeeded: bool) -> None:
        if self._standalone:
            log = Path(logs[0]) if logs else self.folder.logs
            self._standalone.finish(log, succeeded=succeeded)
