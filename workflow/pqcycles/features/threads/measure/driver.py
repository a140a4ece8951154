"""Checks each build, and then runs rounds of every experiment until the budget is spent."""

import math
import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from pqcycles.features.threads.measure import schedule
from pqcycles.features.threads.measure.safety import changing_symbols
from pqcycles.features.threads.measure.topology import Topology
from pqcycles.features.threads.measure.workers import (
    Load,
    exchange_seconds,
    most_on_one_cpu,
    run_load,
)
from pqcycles.features.threads.stored import (
    MEANS,
    UNFILLED,
    WORKERS,
    Counts,
    Found,
    Outcome,
    Settings,
)
from pqcycles.model.manifest import END_TO_END, OPERATIONS
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import BuildFailed
from pqcycles.runner.machine import granted_cpus
from pqcycles.runner.passes import PassContext, PassResult
from pqcycles.util.files import fingerprint
from pqcycles.util.grouping import grouped

_PROCESS_SECONDS = 0.01
_KEY_AND_CHECK = 1.5  # exchanges, to draw a key and to check it at the end
_PLANNED_SHARE = 0.85  # of the budget; the rest is for the filler and for contention
_MOST_SYMBOLS = 12


class _Race(Exception):
    """Threads failed where processes do not."""


def run_threads(context: PassContext) -> PassResult:
    wanted = [name for name in context.operations if name in END_TO_END]
    steps = next(names for names in OPERATIONS.values() if set(wanted) <= set(names))
    if operations := [name for name in steps if name in wanted]:
        return _Driver(context, operations).run()
    return PassResult(ended_by="nothing to time")


class _Driver:
    def __init__(self, context: PassContext, operations: list[str]) -> None:
        self._deadline = time.monotonic() + context.plan.run.study.budget
        self._context, self._operations = context, operations
        self._settings = settings = Settings.model_validate(context.settings)
        self._forked = settings.workers == "processes"
        self._topology = Topology(context.machine, granted_cpus(), context.harness.cpu)
        self._layouts, self._smt = schedule.plan_layouts(self._topology, settings.threads)
        self._round = schedule.plan_round(len(self._layouts), len(settings.threads), operations)
        self._outcomes: dict[str, Outcome] = {}
        self._frames: dict[str, list[pd.DataFrame]] = {MEANS: [], WORKERS: []}

    def run(self) -> PassResult:
        queues = self._queues()
        for done, queue in enumerate(queues):
            for candidate in queue:
                seconds = (self._deadline - time.monotonic()) / (len(queues) - done)
                if self._attempt(candidate, seconds):
                    break
        return self._result()

    def _queues(self) -> list[list[Candidate]]:
        """Of each, the first build that passes under load is measured. For `fastest`, the builds
        come in the order of their timed costs."""
        fastest = self._settings.variants == "fastest"
        queues = grouped(
            self._context.passed, lambda c: c.entry.compiler if fastest else c.entry.key
        )
        # The fastest go first, as they leave time to the others.
        return sorted(queues.values(), key=lambda queue: exchange_seconds(queue[0]))

    def _attempt(self, candidate: Candidate, seconds: float) -> bool:
        context, key = self._context, candidate.entry.key
        outcome = Outcome(key=key)
        try:
            symbols = changing_symbols(context.harness, candidate, context.method)
            outcome = Outcome(key=key, symbols=symbols, reason=_changes(symbols))
            if symbols and not self._forked:
                raise _Race(outcome.reason)
            counts = self._fit(candidate, seconds)
            self._rounds(candidate, counts, time.monotonic() + seconds)
        except BuildFailed as failure:
            candidate.refuse(failure.status, f"under load, {failure.reason}", failure.printed)
            outcome = Outcome(key=key, status="failed", reason=failure.reason)
        except _Race as race:
            outcome = outcome.model_copy(update={"status": "thread-unsafe", "reason": str(race)})
        else:
            outcome = outcome.model_copy(update={"counts": counts})
        self._outcomes[key] = outcome
        return outcome.status == "ok"

    def _fit(self, candidate: Candidate, seconds: float) -> Counts:
        """The gate's costs are rough, but `_rounds` keeps to the deadline."""
        costs, exchange = candidate.gate_result.costs, exchange_seconds(candidate)
        fixed = per_call = 0.0
        for trial in (trial for trials in self._round for trial in trials):
            layout = self._layouts[trial.layout]
            # Siblings may gain nothing from sharing a core.
            turns = max(most_on_one_cpu(layout.cpus), math.ceil(layout.threads_per_core))
            fixed += (
                _PROCESS_SECONDS + (1 + turns * schedule.LEAST_KEYS * _KEY_AND_CHECK) * exchange
            )
            per_call += turns * 1e-9 * sum(costs[name].mean_ns for name in trial.operations)
        per_round = _PLANNED_SHARE * seconds / schedule.ENOUGH_ROUNDS
        return schedule.fit_counts(self._settings.counts, (per_round - fixed) / max(per_call, 1e-9))

    def _rounds(self, candidate: Candidate, counts: Counts, deadline: float) -> None:
        """Always one, and then as many as fit. A build that fails leaves no samples."""
        began = time.monotonic()
        taken: list[Mapping[str, pd.DataFrame]] = []
        for number in range(schedule.MOST_ROUNDS):
            now = time.monotonic()
            if number and now + (now - began) / number > deadline:
                break
            taken += self._one_round(candidate, counts, number)
        for name, frames in self._frames.items():
            frames += [files[name] for files in taken]

    def _one_round(
        self, candidate: Candidate, counts: Counts, number: int
    ) -> Iterator[dict[str, pd.DataFrame]]:
        """Trials that are compared run next to each other, in a random order."""
        context, sizes = self._context, candidate.gate_result.sizes
        stream = fingerprint(context.method.seed, context.scheme, context.job_number, [number])
        seed = int(stream, 16)
        exchange_bytes = sum(dict(sizes).values()) + 3 * context.method.message_bytes
        keys = schedule.keys_per_worker(counts, max(self._settings.threads), exchange_bytes)
        shuffler = random.Random(seed)
        for trials in shuffler.sample(self._round, len(self._round)):
            for trial in shuffler.sample(trials, len(trials)):
                cpus, filler = self._layouts[trial.layout].cpus, trial.experiment != UNFILLED
                load = Load(cpus, trial.operations, counts, keys, seed, filler, self._forked)
                means, workers = self._run(candidate, load)
                labels: dict[str, str | int] = {
                    "variant": candidate.entry.variant,
                    "compiler": candidate.entry.compiler,
                    "round": number,
                    "experiment": trial.experiment,
                    "layout": trial.layout,
                    "operations": " ".join(trial.operations),
                }
                yield {MEANS: means.assign(**labels), WORKERS: workers.assign(**labels)}

    def _run(self, candidate: Candidate, load: Load) -> tuple[pd.DataFrame, pd.DataFrame]:
        try:
            return run_load(self._context, candidate, load)
        except BuildFailed as failure:
            if load.forked or len(load.cpus) == 1:
                raise
            run_load(self._context, candidate, replace(load, forked=True))  # on the same inputs
            raise _Race(
                f"on {len(load.cpus)} threads {failure.reason}, and not in as many processes"
            ) from None

    def _result(self) -> PassResult:
        keys = (entry.key for entry in self._context.plan.run.builds)
        outcomes = [self._outcomes[key] for key in keys if key in self._outcomes]
        found = Found(
            layouts=self._layouts,
            smt=self._smt,
            cores=len(self._topology.cores),
            cpus=len(self._topology.cpus),
            siblings_withheld=self._topology.siblings_withheld,
            operations=self._operations,
            outcomes=outcomes,
        )
        tables = {
            name: pd.concat(frames, ignore_index=True)
            for name, frames in self._frames.items()
            if frames
        }
        if not tables:
            return PassResult(found=found.model_dump(mode="json"), ended_by="nothing to time")
        full = all(outcome.counts in (None, self._settings.counts) for outcome in outcomes)
        return PassResult(
            files={name: encode_samples(table) for name, table in tables.items()},
            found=found.model_dump(mode="json"),
            ended_by="counts" if full else "budget",
            affinity=sorted(set(tables[WORKERS]["cpu"].tolist())),
        )


def _changes(symbols: list[str]) -> str:
    if not symbols:
        return ""
    more = f" and {len(symbols) - _MOST_SYMBOLS} more" if len(symbols) > _MOST_SYMBOLS else ""
    return f"static data changes during calls: {', '.join(symbols[:_MOST_SYMBOLS])}{more}"
