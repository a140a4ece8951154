"""Shares a job's measuring time, `budget` times its schemes, among those that need it.

Each scheme has a first turn, and then the least known have further ones. A turn is stored when
it ends and lasts one `budget` at most, so a job that is killed loses no more than that.
"""

import time
from collections.abc import Iterator

from pqcycles.runner.paired.driver import PairedDriver

_LEAST_TURN_SECONDS = 1.0
_LEAST_SPLIT_TURN_SECONDS = 2.0  # a shorter budget is not cut in two


class BudgetPool:
    def __init__(self, budget: float, schemes: int) -> None:
        self._budget = budget
        self._unstarted = schemes
        self._left = budget * schemes
        self._turn = budget
        if schemes > 1:
            self._turn = max(budget / 2, min(budget, _LEAST_SPLIT_TURN_SECONDS))
        self._spent: dict[PairedDriver, float] = {}

    def skip(self) -> None:
        """For a scheme that has nothing to time."""
        self._unstarted -= 1

    def take_turn(self, driver: PairedDriver) -> None:
        if driver in self._spent:
            share = max(_LEAST_TURN_SECONDS, self._left / len(self._wanting()))
            seconds, at_most = min(share, self._budget), self._left
        else:
            self._unstarted -= 1
            seconds, at_most = self._turn, self._budget
        began = time.monotonic()
        driver.run(seconds, at_most)
        elapsed = time.monotonic() - began
        self._left -= elapsed
        self._spent[driver] = self._spent.get(driver, 0) + elapsed

    def further_turns(self) -> Iterator[PairedDriver]:
        """The caller gives each its turn before it asks for the next."""
        while wanting := self._wanting():
            yield min(wanting, key=lambda driver: driver.priority)

    def owed(self) -> list[PairedDriver]:
        """Those that have not had their own budget yet, and will have another turn."""
        least = self._budget - _LEAST_TURN_SECONDS
        return [driver for driver in self._wanting() if self._spent[driver] < least]

    def _wanting(self) -> list[PairedDriver]:
        spare = self._left - self._unstarted * self._turn
        if spare < _LEAST_TURN_SECONDS:
            return []
        return [driver for driver in self._spent if driver.can_use(spare)]
