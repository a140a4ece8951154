"""`bisect`: finds the first commit at which a cost exceeds the good commit's by a given share."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pqcycles.diff.functions import where_it_changed
from pqcycles.diff.run import Request, run_diff
from pqcycles.history.commits import Commit
from pqcycles.history.examine import Examiner
from pqcycles.history.run import points_by_build
from pqcycles.history.store import Ratio, Store
from pqcycles.history.subject import Subject
from pqcycles.history.timing import Order, Point, Timer
from pqcycles.util.errors import Failure
from pqcycles.util.files import fingerprint
from pqcycles.util.progress import Reporter
from pqcycles.wording.templates import Templates

_WORDS = Templates(__file__)
_ONE_COMMITS_SHARE = 0.75  # of the loss; with less, it is called spread


@dataclass(frozen=True)
class Culprit:
    point: Point
    previous: Commit
    skipped: int  # the gaps between the two
    total: Ratio  # from the good commit to the bad
    step: Ratio  # from `previous`
    comparisons: int

    @property
    def is_spread(self) -> bool:
        step, total = self.step.estimate, self.total.estimate
        is_small = math.log(step.value) < _ONE_COMMITS_SHARE * math.log(total.value)
        return is_small and step.high < total.low


class Bisection:
    def __init__(self, subject: Subject, store: Store, above: float, reporter: Reporter) -> None:
        # Each bisection takes its own samples, so that a second one can outvote a noisy first.
        store = replace(store, method_key=secrets.token_hex(8))
        self._subject, self._store, self._reporter = subject, store, reporter
        self._examiner = Examiner(subject, store, lambda _: None)
        self._timer = Timer(subject, store, self._examiner, reporter)
        self._limit, self._comparisons = 1 + above, 0

    def find(self, commits: Sequence[Commit]) -> Culprit:
        """The first commit is good and the last bad. It follows the cost that rose most."""
        good, bad, total = self._worst(commits[0], commits[-1])
        low, high = good, bad
        between, skipped = list(commits[1:-1]), set()
        is_slow = {good.code: False, bad.code: True}
        while untried := [commit for commit in between if commit.id not in skipped]:
            commit = untried[len(untried) // 2]
            [point] = points_by_build([commit], self._examiner.examine([commit]))[good.state.build]
            if point.code and point.code not in is_slow:
                for ratio in self._compare(good, point):
                    if ratio.operation == total.operation:
                        is_slow[point.code] = ratio.value >= self._limit
            if point.code not in is_slow:
                skipped.add(commit.id)
            elif is_slow[point.code]:
                high, between = point, between[: between.index(commit)]
            else:
                low, between = point, between[between.index(commit) + 1 :]
        [batch] = self._timer.time([Order([low, high], attempt=2)])
        if not (step := next((r for r in batch.ratios if r.operation == total.operation), None)):
            raise Failure(f"{high.commit.short} could not be timed a second time. Try again.")
        return Culprit(high, low.commit, len(between), total, step, self._comparisons)

    def _worst(self, first: Commit, last: Commit) -> tuple[Point, Point, Ratio]:
        ends = points_by_build([first, last], self._examiner.examine([first, last])).values()
        usable = [(good, bad) for good, bad in ends if good.code and bad.code]
        if not usable:
            gap = next(point for pair in ends for point in pair if not point.code)
            raise Failure(_WORDS.broken_end(gap))
        found = [
            (good, bad, ratio)
            for good, bad in usable
            if good.code != bad.code
            for ratio in self._compare(good, bad)
        ]
        slower = [own for own in found if own[2].value >= self._limit and own[2].estimate.low > 1]
        if not slower:
            largest = max((ratio for _, _, ratio in found), key=lambda r: r.value, default=None)
            raise Failure(_WORDS.not_slower(first, last, self._limit, largest))
        return max(slower, key=lambda own: own[2].estimate.low)

    def _compare(self, good: Point, other: Point) -> list[Ratio]:
        """With more samples if an interval leaves it open which side of the limit a cost is on."""
        self._comparisons += 1
        for attempt in (0, 1):
            [batch] = self._timer.time([Order([good, other], attempt)])
            ends = [own.estimate for own in batch.ratios]
            if all(own.low > self._limit or own.high < self._limit for own in ends):
                break
        return batch.ratios

    def describe(self, culprit: Culprit) -> list[str]:
        return [_WORDS.found(culprit, self._limit), self._function(culprit)]

    def _function(self, culprit: Culprit) -> str:
        scheme, variant, _ = culprit.point.state.build
        keys: dict[str, object] = {
            "schemes": [scheme],
            "variants": [variant],
            "operations": [culprit.step.operation],
        }
        keys |= {"instructions": True, "constant_time": False, "budget": "1s"}
        subject, versions = self._subject, (culprit.previous.id, culprit.point.commit.id)
        folder = self._store.run_folder(fingerprint(self._store.method_key, versions, keys))
        try:
            diff = run_diff(
                subject.catalogue,
                Request(subject.file, *versions, keys=keys, further_jobs=0),
                folder,
                self._reporter,
            )
        except Failure as failure:
            return _WORDS.no_function(str(failure))
        if (changes := diff.tables.get("instruction_changes")) is None:
            return _WORDS.no_function("QEMU could not count its instructions")
        return where_it_changed(changes).strip()
