"""Instructions a call, instructions a cycle, and where most of them are executed."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median

import pandas as pd

from pqcycles.analysis.quality import UPPER_BOUND, is_bound
from pqcycles.features.instructions.stored import OUTSIDE
from pqcycles.features.instructions.tables.builds import BUILD, Build, Operation, Row
from pqcycles.stats.order import median_interval

HOT = 0.01  # of an operation's instructions, for a function to be listed
Estimate = tuple[float, float, float]  # with the ends of its interval


def quotient(above: Estimate, below: Estimate) -> Estimate:
    """Of two independent estimates, whose relative errors add in squares."""
    if not all(value > 0 for value in (*above, *below)):
        return above[0] / below[0] if below[0] > 0 else math.nan, math.nan, math.nan
    value = above[0] / below[0]
    down = math.hypot(math.log(above[0] / above[1]), math.log(below[2] / below[0]))
    up = math.hypot(math.log(above[2] / above[0]), math.log(below[0] / below[1]))
    return value, value * math.exp(-down), value * math.exp(up)


def _estimate(row: Row, value: str, prefix: str = "") -> Estimate:
    low, high = (row.get(f"{prefix}ci_{end}", math.nan) for end in ("low", "high"))
    return row.get(value, math.nan), low, high


def _named(name: str, estimate: Estimate) -> Row:
    return dict(zip((name, f"{name}_ci_low", f"{name}_ci_high"), estimate, strict=True))


def instruction_rows(build: Build) -> Iterator[Row]:
    """A timed operation that could not be counted has a row too, with the reason."""
    for name in build.asked:
        operation, timed = build.operations.get(name), build.timed.get(name, {})
        row = build.names | dict(build.counted) | {"operation": name, UPPER_BOUND: is_bound(timed)}
        if timed:
            row |= {"quality": timed["quality"], "varies": timed["varies"]}
        if timed.get("unit") == "cycles":
            row["cycles"] = timed["median"]
        if operation:
            row |= _counts(operation) | {"problem": ""}
            if "cycles" in row and not is_bound(row) and _is_typical(row):
                counts = _estimate(row, "instructions")
                row |= _named("ipc", quotient(counts, _estimate(timed, "median")))
        if operation or timed or build.counted.problem:
            yield row


def _counts(operation: Operation) -> Row:
    functions, total = operation.functions, operation.total
    low, high = median_interval(operation.inputs)
    undecoded = any(row["undecoded"] for row in functions)
    vector = math.nan if undecoded else sum(row["vector"] for row in functions)
    outside = sum(row["instructions"] for row in functions if row["function"] == OUTSIDE)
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


def _is_typical(row: Row) -> bool:
    """A few inputs say little of an operation whose cost depends on its input."""
    if "instructions" not in row:
        return False
    varies = row.get("varies") or row["most"] > 1.1 * row["least"]
    return not (varies and math.isnan(row["ci_low"]))


def split_rows(speedups: pd.DataFrame, totals: Sequence[Row]) -> Iterator[Row]:
    """speedup = instruction_ratio * ipc_ratio"""
    counted = {tuple(row[key] for key in (*BUILD, "operation")): row for row in totals}
    for row in speedups.to_dict("records"):
        old, new = (
            counted.get(
                (row["machine"], row["scheme"], row[side], row["compiler"], row["operation"])
            )
            for side in ("baseline", "variant")
        )
        if not (old and new):
            continue
        if _is_typical(old) and _is_typical(new):
            fewer = quotient(_estimate(old, "instructions"), _estimate(new, "instructions"))
            row |= _named("instruction_ratio", fewer)
            if "cycles" in new and not is_bound(row):
                row |= _named("ipc_ratio", quotient(_estimate(row, "speedup"), fewer))
        for side, own in (("baseline", old), ("variant", new)):
            row |= {
                f"{side}_{key}": own.get(key) for key in ("instructions", "ipc", "vector_share")
            }
        yield row


def _hottest(build: Build, kind: str, least: float) -> Iterator[Row]:
    for name in (name for name in build.asked if name in build.operations):
        operation = build.operations[name]
        rows: list[Row] = getattr(operation, kind)
        for row in sorted(rows, key=lambda row: -row["instructions"]):
            if (share := row["instructions"] / operation.total) >= least:
                vector = math.nan if row["undecoded"] else row["vector"]
                yield (row | build.names) | {
                    "emulated": build.counted.emulated,
                    "instructions": row["instructions"] / len(operation.inputs),
                    "share": share,
                    "vector_share": vector / row["instructions"],
                }


def function_rows(build: Build) -> Iterator[Row]:
    return _hottest(build, "functions", HOT)


def loop_rows(build: Build) -> Iterator[Row]:
    for row in _hottest(build, "loops", 0):
        yield row | {"line": float(row["line"] or math.nan)}
