"""What a round holds, and the counts with which enough rounds fit the budget."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pqcycles.features.threads.measure.topology import Topology
from pqcycles.features.threads.stored import ALL, SINGLE, UNFILLED, Counts, Layout

MOST_ROUNDS = 10
ENOUGH_ROUNDS = 4
LEAST_KEYS = 2  # so that no call has the key of the one before it
_LEAST_MEANS = 3
_CALLS_FOR_A_KEY = 25  # so that drawing keys stays a small part of the work
_KEYS_BYTES = 256 << 20


class Trial(NamedTuple):
    """One process of a round."""

    layout: int
    experiment: str
    operations: tuple[str, ...]


def plan_layouts(
    topology: Topology, threads: Sequence[int]
) -> tuple[list[Layout], tuple[int, int] | None]:
    """The study's, then those that only the comparison of SMT needs; and the places of its two."""
    layouts = [topology.spread(count) for count in threads]
    if not (pair := topology.smt_pair()):
        return layouts, None
    layouts += [layout for layout in pair if layout not in layouts]
    return layouts, (layouts.index(pair[0]), layouts.index(pair[1]))


def plan_round(layouts: int, asked: int, operations: Sequence[str]) -> list[list[Trial]]:
    """A list for each experiment, of the trials that are compared. The first `asked` layouts
    are the study's."""
    mixed = [[Trial(n, name, (*operations,)) for n in range(asked)] for name in (ALL, UNFILLED)]
    return mixed + [[Trial(n, SINGLE, (name,)) for n in range(layouts)] for name in operations]


def fit_counts(full: Counts, calls: float) -> Counts:
    """At most `calls` in all, and at least one. Means and their length shrink alike."""
    if calls >= full.total:
        return full
    share = max(0, calls) / full.total
    warm_ups = min(full.warm_ups, max(int(share * full.warm_ups), int(calls >= 8)))
    timed = max(1, int(calls) - warm_ups)
    means = min(full.means, timed, max(_LEAST_MEANS, round(full.means * math.sqrt(share))))
    return Counts(warm_ups=warm_ups, means=means, calls=min(full.calls, timed // means))


def keys_per_worker(counts: Counts, workers: int, exchange_bytes: int) -> int:
    """As many as there are means where time and memory allow, as some keys cost more than others."""
    room = _KEYS_BYTES // (workers * exchange_bytes)
    return max(LEAST_KEYS, min(counts.means, counts.total // _CALLS_FOR_A_KEY, room))
