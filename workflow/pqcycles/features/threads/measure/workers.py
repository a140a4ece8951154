"""One harness process with its workers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pqcycles.features.threads.stored import Counts
from pqcycles.model.manifest import END_TO_END
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.harness import Line
from pqcycles.runner.passes import PassContext

# As harness/threads.c reports them.
_WORKER_FIELDS = ["cpu", "began_ns", "finished_ns", "stopped_ns", "cpu_ns", "calls"]


@dataclass(frozen=True)
class Load:
    cpus: Sequence[int]
    operations: Sequence[str]
    counts: Counts
    keys: int  # of each worker
    seed: int
    filler: bool = True
    forked: bool = False


def exchange_seconds(candidate: Candidate) -> float:
    costs = candidate.gate_result.costs
    return 1e-9 * sum(cost.mean_ns for name, cost in costs.items() if name in END_TO_END)


def most_on_one_cpu(cpus: Sequence[int]) -> int:
    return max(Counter(cpus).values())


def run_load(
    context: PassContext, candidate: Candidate, load: Load
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its timed batches and its workers. Raises BuildFailed."""
    counts = load.counts
    request: list[Line] = [
        ("task", "threads"),
        ("clock", context.calibration.clock),
        ("seed", load.seed),
        ("message_bytes", context.method.message_bytes),
        ("pool_entries", load.keys),
        ("filler", int(load.filler)),
        ("forked", int(load.forked)),
        ("build", candidate.file, 0, 0),
        *(
            ("arm", 0, name, counts.calls, counts.means, counts.warm_ups, 0)
            for name in load.operations
        ),
        *(("worker", cpu) for cpu in load.cpus),
    ]
    # Long enough for a scheme whose workers all queue for one lock.
    calls = len(load.cpus) * (counts.total + 2 * load.keys + 1)
    answer = context.harness.ask(request, 30 + 10 * calls * exchange_seconds(candidate)).checked()
    samples = answer.samples
    fields = np.array([line.split() for line in answer.all("worker")], dtype=np.int64)
    workers = pd.DataFrame(fields, columns=_WORKER_FIELDS).rename_axis("worker").reset_index()
    start = workers["began_ns"].min()
    workers[["began_ns", "finished_ns", "stopped_ns"]] -= start
    means = pd.DataFrame(
        {
            "operation": np.array(load.operations, dtype=object)[samples["arm"]],
            "worker": samples["input"].astype(np.int64),
            "start_ns": samples["start_ns"].astype(np.int64) - start,
            "ticks": samples["ticks"].astype(np.int64),
            "calls": counts.calls,
        }
    )
    return means, workers
