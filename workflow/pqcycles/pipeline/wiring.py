"""Everything that the rules ask for. They run with the run folder as their working folder."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import report_is_fresh
from pqcycles.model.runfolder.lock import default_folder, lock_run_folder, require_usable
from pqcycles.model.runfolder.records import BuildEntry
from pqcycles.model.runfolder.results import require_anything_timed
from pqcycles.model.yamlfile import read_mapping
from pqcycles.pipeline import receipts
from pqcycles.planning.pending import Job, Work, entries_by_scheme_key, pending_work, planned_jobs
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.slurm import resources
from pqcycles.slurm.preflight import check_plan
from pqcycles.slurm.profile import profile_given_to_snakemake
from pqcycles.util.errors import BadInput, Failure
from pqcycles.util.files import fingerprint

# Set by `pqcycles run`, which has already made the plan, checked it and claimed the folder.
PLAN_VARIABLE = "PQCYCLES_PLAN"
SUBMITS_VARIABLE = "PQCYCLES_SUBMITS"
DEFAULT_STUDY = "simd"

Wildcards = Any
_HERE = RunFolder(Path())
_MOST_SUBMITTED_BUILD_THREADS = 2


@cache
def _stored_plan(key: str) -> Plan:
    return Plan.read(Path(receipts.PLAN.format(plan=key)))


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would show a traceback."""
    try:
        yield
    except Failure as failure:
        print(f"pqcycles: {failure}", file=sys.stderr, flush=True)
        os._exit(failure.exit_status)


class Wiring:
    """In a job that Snakemake started, `main` is false. Plans are then read from the file that a
    wildcard names, so editing a study or manifest cannot spoil a job that is in the queue."""

    def __init__(
        self,
        config: Mapping[str, Any],
        files: list[Path],
        *,
        main: bool,
        submits: Callable[[], bool],
    ) -> None:
        self._main = main
        self._prepared = os.environ.get(PLAN_VARIABLE)
        self._submits: Callable[[], bool] = (
            (lambda: SUBMITS_VARIABLE in os.environ) if self._prepared else submits
        )
        self._held = ExitStack()
        self._made: Plan | None = None
        given = dict(config)
        out = given.pop("out", None)
        origin = (
            Path(files[-1]) if files else Path("study" if "schemes" in given else DEFAULT_STUDY)
        )
        name = next((str(v) for k, v in given.items() if k.lower() == "name" and v), origin.stem)
        self._entries: dict[str, list[BuildEntry]] = {}
        inside = self._prepared or not main
        self.folder = Path() if inside else Path(str(out or default_folder(name))).expanduser()
        if main and not self._prepared:
            with _plain_errors():
                self._made = self._plan_from(given, origin if files else "--config", name)
                require_usable(RunFolder(self.folder))

    @staticmethod
    def _plan_from(given: dict[str, Any], origin: object, name: str) -> Plan:
        catalogue = Catalogue(Path.cwd())
        if "node" in given:
            given["nodes"] = given.pop("node")
        if not isinstance(origin, Path) and "schemes" not in given:
            given = read_mapping(catalogue.study_file(DEFAULT_STUDY)) | given | {"name": name}
        profile = profile_given_to_snakemake(sys.argv[1:], Path.cwd())
        if profile is None:
            return make_plan(catalogue, load_study(catalogue, (origin, given), name), origin)
        study = load_study(
            catalogue, (origin, given), name, [profile.defaults()], [profile.overrides()]
        )
        return make_plan(catalogue, study, origin, profile.extra_options)

    @property
    def _own(self) -> Plan:
        return self._made or _stored_plan(str(self._prepared))

    @property
    def _key(self) -> str:
        return self._prepared or self._own.key

    def plan(self, wildcards: Wildcards) -> Plan:
        return self._made or _stored_plan(wildcards.plan)

    def _pending(self) -> dict[Job, dict[str, Work]]:
        return pending_work(self._own, _HERE, planned_jobs(self._own, submitted=self._submits()))

    def outstanding(self, _: Wildcards) -> list[str]:
        """The receipts that the report waits for; none when it is up to date."""
        if not self._main:
            return []
        jobs = [receipts.MEASURED.format(plan=self._key, **vars(job)) for job in self._pending()]
        fresh = not jobs and report_is_fresh(_HERE, self._own.run)
        return [] if fresh else [receipts.DESCRIBED.format(plan=self._key), *jobs]

    def needed_builds(self, wildcards: Wildcards) -> list[str]:
        schemes = dict.fromkeys(scheme for work in self._pending().values() for scheme in work)
        return [
            receipts.SCHEME_BUILT.format(plan=wildcards.plan, key=fingerprint(scheme))
            for scheme in schemes
        ]

    def _to_build(self, wildcards: Wildcards) -> list[BuildEntry]:
        self._entries = self._entries or entries_by_scheme_key(self.plan(wildcards))
        return self._entries[wildcards.key]

    def build_inputs(self, wildcards: Wildcards) -> list[str]:
        recipes = [self.plan(wildcards).recipes[entry.key] for entry in self._to_build(wildcards)]
        return sorted(
            {receipts.SOURCE.format(plan=wildcards.plan, key=r.source) for r in recipes}
            | {receipts.TOOLCHAIN.format(plan=wildcards.plan, key=r.toolchain) for r in recipes}
        )

    def build_threads(self, wildcards: Wildcards) -> int:
        builds = len(self._to_build(wildcards))
        return min(builds, _MOST_SUBMITTED_BUILD_THREADS) if self.submits_builds else builds

    def harness_inputs(self, wildcards: Wildcards) -> str:
        return receipts.TOOLCHAIN.format(
            plan=wildcards.plan, key=self.plan(wildcards).harness_toolchain
        )

    @property
    def submits_builds(self) -> bool:
        return not self._main or self._own.submission.submit_builds

    def build_resources(self) -> dict[str, Any]:
        if not self.submits_builds:
            return {}
        return {"runtime": 30, "mem_mb": 2000, **self._named_resources()}

    def measure_threads(self, _: Wildcards) -> int:
        """Here, all that Snakemake has, so that it starts nothing beside a measurement."""
        return sys.maxsize if self._main and not self._submits() else 1

    def measure_resources(self) -> dict[str, Any]:
        def options(wildcards: Wildcards) -> str:  # the plugin hands this to a shell as it is
            return shlex.join(
                resources.placement_options(self.plan(wildcards).submission, wildcards.target)
            )

        return {
            "slurm_extra": options,
            "runtime": lambda wildcards: resources.minutes(self.plan(wildcards)),
            "mem_mb": lambda wildcards: resources.memory_mb(self.plan(wildcards)),
            "cpus_per_task": lambda wildcards: resources.cpus_per_task(self.plan(wildcards)),
            **self._named_resources(),
        }

    def _named_resources(self) -> dict[str, str]:
        named = resources.named_resources(self._own.submission) if self._main else {}
        # Empty, it asks nothing of sbatch. Present, it keeps the plugin from starting an inner
        # srun, from which it would withhold SLURM_CONF and all but one of the node's CPUs.
        return named | {"mpi": ""}

    def start(self) -> None:
        if self._prepared:
            return
        with _plain_errors():
            self._held.enter_context(lock_run_folder(_HERE))
            if self._submits() and self._pending():
                check_plan(self._own)
            elif self._own.submission.nodes and not self._submits():
                raise BadInput("`nodes` needs --profile config/profiles/slurm.")
        self._own.save(Path(receipts.PLAN.format(plan=self._key)))

    def finish(self, *, succeeded: bool) -> None:
        if self._prepared:
            return
        receipts.clear(_HERE)
        self._held.close()
        if succeeded and (_HERE.tables / "summary.csv").exists():
            with _plain_errors():
                require_anything_timed(_HERE)
