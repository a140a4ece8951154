"""Which inner operations an operation spends its time in: measured calls times measured cost."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean, stdev

from pqcycles.analysis.quality import is_bound, is_noisy
from pqcycles.analysis.rows import Row, each_row
from pqcycles.features.instructions.tables.builds import Build, Operation
from pqcycles.model.manifest import END_TO_END
from pqcycles.stats.intervals import t_quantile

UNEXPLAINED = "(unexplained)"
_MOST_IN_A_WRAPPER = 40  # instructions per call, even at -O0
_ALIKE = 0.15  # a call whose instructions differ by more is not the call that was timed


@dataclass
class _Part:
    calls: int = 0
    instructions: int = 0  # without those of the parts inside it
    inside: Counter[str] = field(default_factory=Counter)  # their calls


def breakdown_rows(build: Build) -> Iterator[Row]:
    """The parts of an operation, with the unexplained remainder, add up to its cost."""
    callees: dict[int, tuple[str, float]] = {}
    for name, operation in build.operations.items():
        if name not in END_TO_END and (callee := _callee(operation)):
            callees.setdefault(callee[0], (name, callee[1]))
    for name in (name for name in build.asked if callees and name in build.operations):
        others = {offset: callee for offset, callee in callees.items() if callee[0] != name}
        parts = _parts(build.operations[name], others)
        if name in END_TO_END or len(parts) > 1:
            yield from _rows(build, name, parts)


def _callee(operation: Operation) -> tuple[int, float] | None:
    """The offset of the one function that an inner operation calls, and its instructions per call."""
    nodes, inputs = operation.calls, len(operation.inputs)
    wrapper, called = nodes["instructions"].iloc[0], each_row(nodes[nodes["parent"] == 0])
    if len(called) != 1 or wrapper > _MOST_IN_A_WRAPPER * inputs:
        return None
    if called[0]["calls"] != inputs or called[0]["offset"] < 0:
        return None
    return called[0]["offset"], (operation.total - wrapper) / inputs


def _parts(operation: Operation, callees: Mapping[int, tuple[str, float]]) -> dict[str, _Part]:
    parts = {UNEXPLAINED: _Part(calls=len(operation.inputs))}
    owners: list[str] = []
    nodes = each_row(operation.calls)  # a parent comes before its children
    with_callees = [node["instructions"] for node in nodes]
    for node in reversed(nodes[1:]):
        with_callees[node["parent"]] += with_callees[node["node"]]
    for node, total in zip(nodes, with_callees, strict=True):
        owner = owners[node["parent"]] if owners else UNEXPLAINED
        name, alone = callees.get(node["offset"], (owner, 0))
        if name != owner and abs(total / node["calls"] - alone) <= _ALIKE * alone:
            parts[owner].inside[name] += node["calls"]
            parts.setdefault(name, _Part()).calls += node["calls"]
            owner = name
        parts[owner].instructions += node["instructions"]
        owners.append(owner)
    return parts


def _cost(timed: Row | None) -> tuple[float, float]:
    """The cost and its half-width."""
    if not timed or is_bound(timed):
        return math.nan, math.nan
    return timed["cost"], (timed["cost_ci_high"] - timed["cost_ci_low"]) / 2


def _sampling_error(inputs: list[int]) -> float:
    """The relative error of a mean over these inputs, as an estimate of that over all inputs."""
    if len(inputs) < 2:
        return math.nan
    spread = stdev(inputs) / fmean(inputs) / math.sqrt(len(inputs))
    return t_quantile(len(inputs) - 1) * spread


def _rows(build: Build, name: str, parts: Mapping[str, _Part]) -> Iterator[Row]:
    operation, timed = build.operations[name], build.timed.get(name, {})
    inputs, total = len(operation.inputs), _cost(timed)[0]
    sampling = _sampling_error(operation.inputs)
    for part_name in (one for one in (*build.asked, UNEXPLAINED) if one in parts):
        part, own = parts[part_name], name if part_name == UNEXPLAINED else part_name
        terms = {own: part.calls} | {inner: -calls for inner, calls in part.inside.items()}
        costs = {one: _cost(build.timed.get(one)) for one in terms}
        cost = sum(calls / inputs * costs[one][0] for one, calls in terms.items())
        errors = [calls / inputs * costs[one][1] for one, calls in terms.items()]
        error = math.hypot(*errors, sampling * (total - cost if own == name else cost))
        sources = [build.timed.get(one, {}) for one in (name, *terms)]
        if any(map(is_bound, sources)):
            cost = math.nan
        yield build.names | {
            "operation": name,
            "part": part_name,
            "less": " ".join(part.inside) if own != name else "",
            "calls": part.calls / inputs if own != name else math.nan,
            "instructions": part.instructions / inputs,
            "instruction_share": part.instructions / operation.total,
            "unit": timed.get("unit"),
            "cost": cost,
            "ci_low": cost - error,
            "ci_high": cost + error,
            "share": cost / total if total > 0 else math.nan,
            "quality": "noisy" if any(map(is_noisy, sources)) else timed.get("quality"),
            "upper_bound": any(map(is_bound, sources)),
            "emulated": build.counted.emulated,
        }
