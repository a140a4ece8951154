"""Times versions of one build as arms of the same processes, here or in a SLURM job."""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import count

from pqcycles.analysis.leaks import LEAK, UNCHECKED, VERDICT
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.diff.plans import Arm, side_by_side, split_side
from pqcycles.features.constant_time.stored import PASS as CONSTANT_TIME
from pqcycles.history.commits import Commit
from pqcycles.history.examine import Examiner
from pqcycles.history.store import Batch, Build, Cost, Ratio, State, Store
from pqcycles.history.subject import Subject, build_of
from pqcycles.model.node import this_node
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.variant import CONTROL
from pqcycles.pipeline.direct import compile_plan, measure_plan
from pqcycles.pipeline.supervisor import Supervisor
from pqcycles.results.analyse import analyse
from pqcycles.util.files import fingerprint
from pqcycles.util.numbers import plural
from pqcycles.util.progress import Reporter

_ARMS_PER_BUDGET = 4
_JOBS_AT_ONCE = 4  # each has a Snakemake of its own on the submitting host


@dataclass(frozen=True)
class Point:
    """A build that passed the gate at a commit."""

    commit: Commit
    state: State

    @property
    def code(self) -> str:
        return self.state.code


@dataclass(frozen=True)
class Order:
    """Points with distinct code, the earliest first."""

    points: Sequence[Point]
    attempt: int = 0  # above 0 for a confirmation, which has new inputs and layouts
    processor: str = ""  # that saw what is to be confirmed

    @property
    def build(self) -> Build:
        return self.points[0].state.build


class Timer:
    def __init__(self, subject: Subject, store: Store, examiner: Examiner, reporter: Reporter):
        self._subject, self._store = subject, store
        self._examiner, self._reporter = examiner, reporter
        self._turns = count()
        # By node. That of an earlier invocation may be gone, unless the study names it.
        stored = (pair for batch in store.batches() for pair in batch.processors.items())
        self._processors = {node: own for node, own in stored if node in subject.study.nodes}

    def time(self, orders: Sequence[Order]) -> Iterator[Batch]:
        """Each is stored as it finishes."""
        if not self._subject.profile.submits:
            for number, order in enumerate(orders, 1):
                self._announce(order, number, len(orders))
                plan, folder = self._plan(order), self._folder(order, this_node())
                measure_plan(plan, compile_plan(plan), folder, self._reporter)
                yield self._kept(order, folder)
            return
        stop = threading.Event()
        with ThreadPoolExecutor(max(_JOBS_AT_ONCE, len(self._subject.study.nodes))) as pool:
            try:
                jobs = {}
                for number, order in enumerate(orders, 1):
                    self._announce(order, number, len(orders))
                    plan = self._plan(order)
                    folder = self._folder(order, plan.submission.nodes)
                    jobs[pool.submit(self._submit, plan, folder, stop)] = order, folder
                for job in as_completed(jobs):
                    job.result()
                    yield self._kept(*jobs[job])
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)

    def _announce(self, order: Order, number: int, orders: int) -> None:
        what, (scheme, variant, _) = "Confirming" if order.attempt else "Timing", order.build
        versions = plural(len(order.points), "version")
        self._say(f"{what} {versions} of {scheme} {variant} ({number} of {orders})")

    def _folder(self, order: Order, where: object) -> RunFolder:
        """Named by its content, so that a run that was killed goes on."""
        codes = [point.code for point in order.points]
        content = order.build, codes, order.attempt, order.processor
        return self._store.run_folder(fingerprint(self._store.method_key, *content, where))

    def _kept(self, order: Order, folder: RunFolder) -> Batch:
        batch = _batch(order, folder)
        self._store.keep_batch(batch, folder)
        if self._subject.profile.submits:
            self._processors |= batch.processors
        return batch

    def _say(self, text: str) -> None:
        self._reporter.say("progress", text)

    def _plan(self, order: Order) -> Plan:
        plans = self._examiner.plans([point.commit for point in order.points])
        arms = [
            Arm(point.commit.short, plans[point.commit.id], entry, point.state.outputs)
            for point in order.points
            for entry in plans[point.commit.id].run.builds
            if build_of(entry) == order.build
        ]
        plan = side_by_side(self._subject.plan, arms)
        study, method = plan.run.study, plan.run.method
        effort = max(1, len(arms) / _ARMS_PER_BUDGET) * (2 if order.attempt else 1)
        precision = study.precision / (2 if order.attempt else 1)
        passes = {} if order.attempt else plan.run.passes
        plan = plan.with_run(
            study=study.model_copy(
                update={"budget": study.budget * effort, "precision": precision}
            ),
            method=method.model_copy(update={"seed": method.seed + order.attempt}),
            passes={name: own for name, own in passes.items() if name == CONSTANT_TIME},
        )
        alike = [node for node, own in self._processors.items() if own == order.processor]
        if nodes := alike or plan.submission.nodes:
            node = nodes[next(self._turns) % len(nodes)]
            submission = plan.submission.model_copy(update={"nodes": [node]})
            return plan.model_copy(update={"submission": submission})
        return plan

    def _submit(self, plan: Plan, folder: RunFolder, stop: threading.Event) -> None:
        supervisor = Supervisor(plan, None, folder, self._subject.profile, self._say, self._say)
        supervisor.stop = stop
        supervisor.check(inspecting=False)
        with supervisor.running():
            supervisor.run_snakemake(["--until", "measure"])


def _batch(order: Order, folder: RunFolder) -> Batch:
    analysis = analyse(folder)
    codes = {point.commit.short: point.code for point in order.points}
    processors = {row["machine"]: row["cpu_model"] for row in each_row(analysis.tables["jobs"])}

    def code(variant: str) -> str:
        return codes[split_side(variant)[1]]

    def rows(table: str) -> Iterator[dict[str, object]]:
        for row in each_row(analysis.tables[table]):
            if row["variant"] != CONTROL:
                yield row | {
                    "processor": processors.get(row["machine"]),
                    "code": code(row["variant"]),
                }

    def inverse(speedup: object) -> float | None:
        assert isinstance(speedup, float)
        return None if math.isnan(speedup) else 1 / speedup

    ratios = [
        row
        | {"baseline": code(str(row["baseline"])), "value": inverse(row["speedup"])}
        | {"low": inverse(row["ci_high"]), "high": inverse(row["ci_low"])}
        for row in rows("speedups")
    ]
    return Batch(
        build=order.build,
        reference="" if order.attempt else order.points[0].code,
        commits={point.code: point.commit.id for point in order.points},
        costs=[Cost.model_validate({k: r[k] for k in Cost.model_fields}) for r in rows("summary")],
        ratios=[Ratio.model_validate({k: r[k] for k in Ratio.model_fields}) for r in ratios],
        failed={
            str(row["code"]): State(
                build=order.build, status=str(row["status"]), reason=str(row["reason"])
            )
            for row in rows("builds")
            if row["status"] != "ok"
        },
        leaks=_leaks(analysis, codes),
        processors={job.node: job.cpu_model for job in folder.jobs()},
    )


def _leaks(analysis: Analysis, codes: Mapping[str, str]) -> dict[str, set[tuple[str, str]] | None]:
    found: dict[str, set[tuple[str, str]]] = {}
    unchecked = set()
    for row in each_row(analysis.tables[VERDICT]) if VERDICT in analysis.tables else ():
        own = found.setdefault(code := codes[split_side(row["variant"])[1]], set())
        if row["verdict"] == LEAK:
            own.add((row["kind"], row["function"]))
        elif row["verdict"] == UNCHECKED:
            unchecked.add(code)
    return {code: None if code in unchecked else own for code, own in found.items()}
