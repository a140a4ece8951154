"""How many inputs to count. It depends on counts alone, so a run can be repeated exactly."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median

from pqcycles.features.instructions.measure.trace import Trace
from pqcycles.stats.order import median_interval

USUAL, MOST = 9, 255
EFFORT = 1_500_000_000  # instructions that one process may be expected to execute
CLOSE_ENOUGH = 0.01  # the half-width of the median's interval

Count = Callable[[Mapping[str, int]], dict[str, Trace]]


def count_enough(count: Count, operations: Sequence[str]) -> dict[str, Trace]:
    """One input, then the usual number if that is affordable, then more where they differ."""
    traces = count(dict.fromkeys(operations, 1))
    if (usual := min(USUAL, _affordable(traces, 1))) > 1:
        traces = count(dict.fromkeys(operations, usual))
    varying = [name for name, trace in traces.items() if _is_loose(trace.inputs)]
    if varying and (more := min(MOST, _affordable(traces, usual))) > usual:
        traces |= count(dict.fromkeys(varying, more))
    return traces


def _affordable(traces: Mapping[str, Trace], inputs: int) -> int:
    """Odd, so that the median is a count that was seen."""
    each = max(trace.effort for trace in traces.values()) / inputs
    return max(0, int(EFFORT / each) - 1) | 1


def _is_loose(counts: Sequence[int]) -> bool:
    low, high = median_interval(counts)
    return high - low > 2 * CLOSE_ENOUGH * median(counts)
