"""Instructions per call and per cycle, and where most of them are executed."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median

import numpy as np
import pandas as pd

from pqcycles.analysis.quality import UPPER_BOUND, is_bound
from pqcycles.analysis.ratios import as_columns, estimate_in, independent_ratio
from pqcycles.analysis.rows import Row, each_row
from pqcycles.build.binary import OUTSIDE
from pqcycles.features.instructions.tables.builds import Build, Operation
from pqcycles.stats.intervals import mean_estimate
from pqcycles.stats.order import median_interval

_ARM = ["machine", "scheme", "operation", "compiler", "variant"]
_OF_THE_COST = ["instructions", "ci_low", "ci_high", "ipc"]
_OF_A_SIDE = ["typical", "cycles", "vector_share", *(f"cost_{name}" for name in _OF_THE_COST)]


def instruction_rows(build: Build) -> Iterator[Row]:
    """A timed operation that could not be counted has a row too, with the reason."""
    for name in build.asked:
        operation, timed = build.operations.get(name), build.timed.get(name, {})
        row: Row = (
            build.names | dict(build.counted) | {"operation": name, UPPER_BOUND: is_bound(timed)}
        )
        row |= {"quality": timed.get("quality", math.nan), "typical": False}
        if timed.get("unit") == "cycles":
            row["cycles"] = timed["median"]
        if operation:
            row |= _counts(operation) | {"problem": ""}
            # A few inputs say little about an operation whose cost depends on its input.
            varies = timed.get("varies") or row["most"] > 1.1 * row["least"]
            row["typical"] = not (varies and math.isnan(row["ci_low"]))
            if "cycles" in row and row["typical"] and not is_bound(row):
                ipc = independent_ratio(
                    estimate_in(row, "instructions"), estimate_in(timed, "median")
                )
                row |= as_columns(ipc, "ipc", "ipc_")
            row |= _of_the_cost(row, operation, timed)
        if operation or timed or build.counted.problem:
            yield row


def _of_the_cost(row: Row, operation: Operation, timed: Row) -> Row:
    """A speedup of means is split by the mean count, so that its factors multiply to it."""
    count, ipc = estimate_in(row, "instructions"), row.get("ipc", math.nan)
    if timed.get("statistic") == "mean":
        count = mean_estimate(np.array(operation.inputs, dtype=float))
        ipc = math.nan if math.isnan(ipc) else count.value / timed["cost"]
    return as_columns(count, "cost_instructions", "cost_") | {"cost_ipc": ipc}


def _counts(operation: Operation) -> Row:
    functions, total = operation.functions, operation.total
    low, high = median_interval(operation.inputs)
    vector = math.nan if functions["undecoded"].any() else functions["vector"].sum()
    outside = functions["instructions"][functions["function"] == OUTSIDE].sum()
    return {
        "inputs": len(operation.inputs),
        "instructions": float(median(operation.inputs)),
        "ci_low": float(low),
        "ci_high": float(high),
        "mean": fmean(operation.inputs),
        "least": float(min(operation.inputs)),
        "most": float(max(operation.inputs)),
        "vector_instructions": vector / len(operation.inputs),
        "vector_share": vector / total,
        "outside_share": outside / total,
    }


def split_rows(speedups: pd.DataFrame, totals: pd.DataFrame) -> Iterator[Row]:
    """speedup = instruction_ratio * ipc_ratio"""
    counts = totals.reindex(columns=[*_ARM, *_OF_A_SIDE]).set_index(_ARM)
    counts = counts.rename(columns={f"cost_{name}": name for name in _OF_THE_COST})
    for side in ("baseline", "variant"):
        own = counts.add_prefix(f"{side}_").reset_index().rename(columns={"variant": side})
        speedups = speedups.merge(own, on=[*_ARM[:-1], side])
    for row in each_row(speedups):
        if row["baseline_typical"] and row["variant_typical"]:
            old, new = (estimate_in(row, f"{s}instructions", s) for s in ("baseline_", "variant_"))
            fewer = independent_ratio(old, new)
            row |= as_columns(fewer, "instruction_ratio", "instruction_ratio_")
            if not math.isnan(row["variant_cycles"]) and not is_bound(row):
                ipc = independent_ratio(estimate_in(row, "speedup"), fewer)
                row |= as_columns(ipc, "ipc_ratio", "ipc_ratio_")
        yield row


def hot_rows(builds: Sequence[Build], kind: str, least: float) -> Iterator[Row]:
    """The `functions` or `loops` with at least that share of an operation's instructions."""
    for build in builds:
        for operation in filter(None, map(build.operations.get, build.asked)):
            rows = getattr(operation, kind).sort_values(
                "instructions", ascending=False, kind="stable"
            )
            for row in each_row(rows[rows["instructions"] / operation.total >= least]):
                vector = math.nan if row["undecoded"] else row["vector"]
                yield (row | build.names) | {
                    "emulated": build.counted.emulated,
                    "instructions": row["instructions"] / len(operation.inputs),
                    "share": row["instructions"] / operation.total,
                    "vector_share": vector / row["instructions"],
                    "line": float(row.get("line") or math.nan),
                }
