"""One build along the commits: what is known of it, and what is left to time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from pqcycles.analysis.ratios import independent_ratio
from pqcycles.history.store import Batch, Cost, Ratio, State
from pqcycles.history.timing import Order, Point
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.significance import SAME_WITHIN

_VERSIONS_PER_BATCH = 8
_PAIRS_PER_CONFIRMATION = 4
# Lower than the least step, so that noise in the first measurement seldom hides one.
_WORTH_CONFIRMING = 0.7 * SAME_WITHIN
_PLAIN_STEP = 1.5 * SAME_WITHIN
Pair = tuple[Point, Point]


class Series:
    def __init__(self, points: Sequence[Point], batches: Iterable[Batch]) -> None:
        """`points` has every commit, gaps too."""
        self._every = [point for point in points if point.code]
        self._codes = [point.code for point in self._every]
        self.failed: dict[str, State] = {}
        self.leaks: dict[str, set[tuple[str, str]] | None] = {}
        self.measured_at: dict[str, str] = {}
        # By code, and then by processor and operation.
        self.costs: dict[str, dict[tuple[str, str], Cost]] = {}
        # By baseline and code, and then likewise.
        self.ratios: dict[tuple[str, str], dict[tuple[str, str], Ratio]] = {}
        self.confirmations: dict[tuple[str, str], list[Ratio]] = {}
        self._attempts: dict[tuple[str, str], int] = {}
        for batch in batches:
            self.add(batch)
        # Failures are tried again, as this may be another machine or time limit. Those before the
        # reference are not, since everything would have to be timed against a new one.
        earlier = self._codes[: self._codes.index(self._reference)] if self._reference else []
        self.failed = {code: self.failed[code] for code in earlier}

    def add(self, batch: Batch) -> None:
        if not batch.reference:
            self._add_confirmation(batch)
        elif batch.reference in batch.failed:
            self.failed |= batch.failed
        # If every version has been refused, any may become the reference.
        elif batch.reference in ([self._reference] if self._reference else self._codes):
            self.failed |= batch.failed
            self.leaks |= {c: own for c, own in batch.leaks.items() if self.leaks.get(c) is None}
            # The first measurement stands, so that the chart does not change as it grows.
            for code, commit in batch.commits.items():
                self.measured_at.setdefault(code, commit)
            for cost in batch.costs:
                self.costs.setdefault(cost.code, {}).setdefault(
                    (cost.processor, cost.operation), cost
                )
            for ratio in batch.ratios:
                own = self.ratios.setdefault((ratio.baseline, ratio.code), {})
                own.setdefault((ratio.processor, ratio.operation), ratio)

    def _add_confirmation(self, batch: Batch) -> None:
        found: dict[tuple[str, str], list[Ratio]] = {}
        for ratio in batch.ratios:
            found.setdefault((ratio.baseline, ratio.code), []).append(ratio)
            found.setdefault((ratio.code, ratio.baseline), []).append(ratio.inverted())
        for pair, fresh in found.items():  # those of another processor stay
            others = [
                r for r in self.confirmations.get(pair, ()) if r.processor != fresh[0].processor
            ]
            self.confirmations[pair] = others + fresh
        self._attempts |= {pair: self._attempts.get(pair, 0) + 1 for pair in found}

    def _is_usable(self, code: str) -> bool:
        return code in self.costs or code not in self.failed

    @property
    def _reference(self) -> str:
        return next(filter(self._is_usable, self._codes), "")

    @property
    def points(self) -> list[Point]:
        """Without the gaps."""
        return [point for point in self._every if self._is_usable(point.code)]

    @property
    def changes(self) -> list[Pair]:
        return [(a, b) for a, b in pairwise(self.points) if a.code != b.code]

    def to_time(self) -> Iterator[Order]:
        """Each new version, beside the reference and the version before it."""
        points = self.points
        new: dict[str, Pair] = {}
        for before, point in zip([*points[:1], *points], points, strict=False):
            if point.code not in self.costs:
                new.setdefault(point.code, (before, point))
        pairs = list(new.values())
        for start in range(0, len(pairs), _VERSIONS_PER_BATCH):
            yield Order(_distinct([points[:1], *pairs[start : start + _VERSIONS_PER_BATCH]]))

    def to_confirm(self, comparisons: int) -> Iterator[Order]:
        """The changes that may be steps, and the two ends, between which there may be a drift."""
        points = self.points
        ends = [(points[0], points[-1])] if points and points[0].code != points[-1].code else []
        open_pairs: dict[str, dict[frozenset[str], Pair]] = {}
        for a, b in [*self.changes, *ends]:
            for processor in sorted(self.open_on(a, b, comparisons)):
                open_pairs.setdefault(processor, {})[frozenset((a.code, b.code))] = a, b
        for processor, own in open_pairs.items():
            pairs = list(own.values())
            for start in range(0, len(pairs), _PAIRS_PER_CONFIRMATION):
                some = pairs[start : start + _PAIRS_PER_CONFIRMATION]
                attempt = 1 + max(self._attempts.get((a.code, b.code), 0) for a, b in some)
                yield Order(_distinct(some), attempt, processor)

    def open_on(self, before: Point, after: Point, comparisons: int) -> set[str]:
        """The processors on which the change may be a step, and no confirmation has settled that.
        If none has timed both versions, an empty name stands for any."""
        pair = before.code, after.code
        if direct := self.ratios.get(pair) or self.ratios.get(pair[::-1]):
            changes = {key: own.estimate for key, own in direct.items()}
        else:
            old, new = map(self.relative, pair)
            changes = {
                key: independent_ratio(new[key].estimate, old[key].estimate)
                for key in old.keys() & new.keys()
            }
        fresh = self.confirmations.get(pair, ())
        if not changes and not fresh:
            return {""}
        seen = {processor for (processor, _), own in changes.items() if not _is_too_small(own)}
        unsettled = {own.processor for own in fresh if not own.is_settled(comparisons)}
        return (seen - {own.processor for own in fresh}) | unsettled

    def relative(self, code: str) -> dict[tuple[str, str], Ratio]:
        """To the reference, by processor and operation."""
        if code != self._reference:
            return self.ratios.get((self._reference, code), {})
        exact = {"baseline": code, "code": code, "value": 1, "low": 1, "high": 1, "p_holm": 1}
        return {
            key: Ratio.model_validate(
                exact | own.model_dump(include={"processor", "operation", "quality"})
            )
            for key, own in self.costs.get(code, {}).items()
        }


def _is_too_small(change: Estimate) -> bool:
    """An interval that is unknown or wide may hide a step."""
    ends = abs(math.log(change.low)), abs(math.log(change.high))
    return abs(math.log(change.value)) < _WORTH_CONFIRMING and all(
        end < _PLAIN_STEP for end in ends
    )


def _distinct(groups: Iterable[Iterable[Point]]) -> list[Point]:
    found: dict[str, Point] = {}
    for point in (point for group in groups for point in group):
        found.setdefault(point.code, point)
    return list(found.values())
