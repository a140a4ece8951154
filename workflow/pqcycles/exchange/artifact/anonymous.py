"""Copies a run's measurement and inputs without user, host and path names. No number changes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqcycles.exchange.artifact.addresses import ADDRESS, sites_of
from pqcycles.exchange.artifact.copying import Copier, own_code
from pqcycles.exchange.artifact.redaction import HIDDEN, Redactor, own_names, users_in
from pqcycles.exchange.artifact.yaml_redaction import redact_yaml
from pqcycles.model.catalogue import FOLDERS
from pqcycles.model.names import UNNAMED
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.provenance import files_under, measurement_files
from pqcycles.model.runfolder.records import JobRecord, RunRecord
from pqcycles.model.yamltext import is_yaml
from pqcycles.results.analyse import analyse
from pqcycles.util.errors import BadInput
from pqcycles.util.files import fingerprint, slug
from pqcycles.util.places import ROOT

_ANY_NODE = "any node"
_COMMENTS_AND_STRINGS = re.compile(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"', re.DOTALL)


class Anonymiser(Copier):
    def __init__(self, folder: RunFolder, also: Sequence[str] = ()) -> None:
        super().__init__(folder)
        plan = self._plan
        others = plan.submission.nodes if plan else []
        if not self._run.protocol.has_samples:  # each tool names its machine in its own way
            machines = analyse(folder).tables["summary"]["machine"]
            others = [name.partition("#")[0] for name in machines]
        targets = (job.target for job in self._jobs if not job.target.startswith(_ANY_NODE))
        # Sorted, so that the tables' rows keep their order.
        nodes = sorted({*(job.node for job in self._jobs), *targets, *others} - {UNNAMED})
        digits = len(str(len(nodes)))
        self._machines = {node: f"machine{n:0{digits}}" for n, node in enumerate(nodes, start=1)}
        submitted = dict.fromkeys(job.slurm_job_id for job in self._jobs if job.slurm_job_id)
        self._slurm_ids = {real: str(number) for number, real in enumerate(submitted, start=1)}
        names = [*own_names(), *self._recorded_names(plan), *also]
        short_names = {node.partition(".")[0]: alias for node, alias in self._machines.items()}
        compilers = [Path(own.location) for own in plan.toolchains.values()] if plan else []
        self.redactor: Redactor = Redactor(
            dict.fromkeys(names, HIDDEN) | short_names | self._machines,
            [*self._paths(), *compilers],
            _vocabulary(self._run, self._jobs, plan),
        )

    def _recorded_names(self, plan: Plan | None) -> Iterator[str]:
        root, named = self._folder.path, [*self._machines, *own_names()]
        hosts = {name.partition(".")[0].lower() for name in named}
        yield from sites_of(hosts, " ".join(named))
        for name in (*measurement_files(self._folder), *files_under(root, self._folder.inputs)):
            if not name.endswith(".parquet"):
                text = (root / name).read_text(errors="replace").replace(r"\n", " ")
                yield from (*users_in(text), *sites_of(hosts, text))
        yield from (job.target.removeprefix(_ANY_NODE) for job in self._jobs)
        if plan:
            site = plan.submission
            for setting in (site.account, site.partition, site.cluster, site.reservation):
                yield from (setting or "").split(",")

    def _machine(self, job: JobRecord) -> str:
        return self._machines[job.node]

    def _import_name(self, name: str, number: int) -> str:
        return f"imported-{number}/file{self.redactor.redact(Path(name).suffix)}"

    def _study(self, run: RunRecord) -> RunRecord:
        def hidden(source: str) -> str:
            return re.sub(r"^(folder|archive) .*", rf"\1 {HIDDEN}", source)

        sources = [
            self._record(own, name=hidden(own.name), commit=None, modified=None)
            for own in run.sources
        ]
        builds = [own.model_copy(update={"source": hidden(own.source)}) for own in run.builds]
        return self._record(run.model_copy(update={"sources": sources, "builds": builds}))

    def _job(self, job: JobRecord, place: int) -> JobRecord:
        node = self._machine(job)
        label = slug(".".join(filter(None, (job.scheme, job.pass_name, node, str(job.number)))))
        return self._record(
            job,
            # The name's own hash would let someone confirm a guessed host name.
            name=f"{label[:60]}.{fingerprint(job.started, place)}",
            node=node,
            target=self._machines.get(job.target, _ANY_NODE),
            slurm_job_id=self._slurm_ids.get(job.slurm_job_id or ""),
            kernel=re.split(r"(?<=\d)[^\d.]", job.kernel)[0],  # a site's kernel may carry its name
            files=job.files,
        )

    def _input(self, name: str, text: str) -> tuple[str, str]:
        _, hidden = super()._input(name, redact_yaml(text) if is_yaml(name) else text)
        return self.redactor.redact(name), hidden

    def _hidden_plan(self, plan: Plan) -> Plan:
        site = dict.fromkeys(
            ("partition", "account", "qos", "constraint", "cluster", "reservation")
        )
        nodes = [self._machines[node] for node in plan.submission.nodes]
        return self._record(
            plan,
            run=self._study(plan.run),
            submission=self._record(plan.submission, nodes=nodes, extra_options="", **site),
        )

    def _not_text(self, file: Path) -> bytes:
        raise BadInput(
            f"{file}: it is not text, so names cannot be removed from it. "
            "Save it as CSV and import that, or pack without --anonymous."
        )


def _vocabulary(run: RunRecord, jobs: Sequence[JobRecord], plan: Plan | None) -> str:
    """Returns the words that the tables and the builds need, which must not be redacted."""
    words = [*run.study.schemes, *run.study.variants, *run.study.operations, *run.passes]
    words += [name for name in (*run.study.compilers, *run.toolchains) if ":" not in name]
    words += [f"{scheme.kind} {scheme.standing} {scheme.mathematics}" for scheme in run.schemes]
    words += [run.method.protocol, run.method.clock, "control idle samples.parquet"]
    words += [job.cpu_model for job in jobs]
    for recipe in plan.recipes.values() if plan else ():
        words += [*recipe.files, *recipe.exclude, *recipe.includes, *recipe.requires]
        words += [*recipe.libraries, *recipe.own_files, recipe.binding]
        if project := recipe.project:
            words += [project.build.model_dump_json(), *project.own_files]
            words += [crate.location for crate in project.crates]
        words += [_COMMENTS_AND_STRINGS.sub(" ", text) for text in own_code(recipe)]
    words += [s.location for s in plan.sources.values() if s.kind == "crate"] if plan else []
    for shipped in (file for top in FOLDERS for file in ROOT.glob(f"{top}/*.yaml")):
        words += [found[0] for found in ADDRESS.finditer(shipped.read_text())]
    return "\n".join(dict.fromkeys(words))
