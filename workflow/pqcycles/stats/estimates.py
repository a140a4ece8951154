"""What the arms of one operation cost, and how far each figure can be trusted. The tables and the
running job's decision to stop both come from here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from pqcycles.stats.averages import Averages
from pqcycles.stats.intervals import DRAWS, Estimate, PairedBootstrap
from pqcycles.stats.means import steady_means, varying_means
from pqcycles.stats.quiet import Cause
from pqcycles.stats.replicates import Replicates
from pqcycles.stats.significance import interval_p_value
from pqcycles.stats.slow_calls import settled
from pqcycles.stats.steps import find_step

TOO_FEW, UNSTEADY, SCATTERED = "too few replicates", "unsteady", "scattered"
ENOUGH_PROCESSES = 5
WIDEST_TRUSTED = 0.05  # half-width, of a cost that does not vary by design
_SINGLE_ERROR_IF_VARYING = 1.5  # on a log scale: one call of an exponential distribution


def _at_most(high: float) -> Estimate:
    """A bound is the top of its interval, as the inputs and layouts drawn may be cheap ones."""
    return Estimate(high, 0, high)


class PairedEstimates:
    def __init__(
        self, arms: Sequence[Replicates], *, varies: bool, block: int = 1, draws: int = DRAWS
    ) -> None:
        if varies:
            arms = [replace(arm, single_error=_SINGLE_ERROR_IF_VARYING) for arm in arms]
        else:
            # Of disturbed samples, the faster is too often the one that was misread.
            arms = [settled(arm) if arm.quiet else arm for arm in arms]
        self._arms = arms
        self._varies = varies
        self._block = 1 if arms[0].layouts is None else block
        self._medians: Averages | PairedBootstrap
        if arms[0].layouts is None:
            self._medians = PairedBootstrap(arms, draws)
        else:
            levels = [arm.levels(arm.keys, arm.medians, len(arm.keys)) for arm in arms]
            self._medians = Averages(levels, block, by_sampling=varies)
        self._steps = [
            None if varies or not a.quiet else find_step(a.process_medians) for a in arms
        ]

    @cached_property
    def _means(self) -> Averages:
        levels = varying_means(self._arms) if self._varies else list(map(steady_means, self._arms))
        return Averages(levels, self._block, by_sampling=self._varies)

    def is_upper_bound(self, arm: int) -> bool:
        return not self._arms[arm].quiet

    def median(self, arm: int) -> Estimate:
        medians = self._medians
        value, low, high = (
            medians.level(arm) if isinstance(medians, Averages) else medians.median(arm)
        )
        if self.is_upper_bound(arm):
            return _at_most(high)
        levels = self._steps[arm] or ()
        return Estimate(value, min([low, *levels]), max([high, *levels]))

    def mean(self, arm: int) -> Estimate:
        mean = self._means.level(arm)
        return _at_most(mean.high) if self.is_upper_bound(arm) else mean

    def cost(self, arm: int) -> Estimate:
        return self.mean(arm) if self._varies else self.median(arm)

    def ratio(self, numerator: int, denominator: int) -> Estimate:
        """Always the quotient of the two costs."""
        if self.is_upper_bound(numerator) or self.is_upper_bound(denominator):
            return Estimate(self.cost(numerator).value / self.cost(denominator).value)
        source = self._means if self._varies else self._medians
        value, low, high = source.ratio(numerator, denominator)
        if self._steps[numerator] or self._steps[denominator]:
            above, below = self.median(numerator), self.median(denominator)
            low, high = min(low, above.low / below.high), max(high, above.high / below.low)
        return Estimate(value, low, high)

    def p_value(self, numerator: int, denominator: int, ratio: Estimate) -> float:
        fewest = min(len(self._arms[arm].medians) for arm in (numerator, denominator))
        return interval_p_value(ratio, fewest)

    def noise_cause(self, arm: int) -> str:
        """Why the cost is `noisy`; empty if it is not."""
        own = self._arms[arm]
        if not own.quiet:
            return own.cause.label
        if own.cpu_shared:
            return Cause.CPU_TAKEN.label
        if self._steps[arm]:
            return UNSTEADY
        if len(own.medians) < min(ENOUGH_PROCESSES, max(2, own.started)):
            return TOO_FEW
        if not self._varies and self.median(arm).half_width > WIDEST_TRUSTED:
            return Cause.CONTENTION.label if own.model_error > WIDEST_TRUSTED / 2 else SCATTERED
        return ""
