"""What one process of the paired protocol takes, from the gate's rough costs.

A process times one operation, in every build. With several, each would meet the others' keys
in the branch predictor, and its cost would depend on what else the study asks for.
"""

import math
from dataclasses import dataclass, replace

from pqcycles.model.manifest import END_TO_END, ON_EXCHANGES
from pqcycles.model.runfolder.records import Calibration
from pqcycles.model.study import LAYOUTS_PER_BLOCK
from pqcycles.runner.gate.candidate import Cost
from pqcycles.runner.session import Arm, Session
from pqcycles.stats.progress import Build
from pqcycles.util.grouping import grouped

_ROUNDS = 3
# The time of the slowest arm in a process, and the most samples of each arm. Processes differ more
# than samples do, but where the cost varies by design, inputs differ more than either.
_IF_STEADY, _IF_VARYING = (2e6, 9), (15e6, 41)
_NS_FOR_CENSUS = 70e6
_MOST_CALLS_PER_SAMPLE = 12  # of a census
_SHORTEST_SINGLE_CALL_NS = 1000
# Of a sample's usual length, to which a batch is cut so that it needs no input twice.
_LEAST_SHARE_OF_EXCHANGES, _LEAST_SHARE_OF_INNER = 1 / 4, 1 / 2
_WARM_UP_NS = 100e3
_LONGEST_WARMED_NS = 20e6  # a longer call warms itself up
_SHORTEST_PROBED_INSIDE_NS = 1.5e6
_SHORTEST_CORRECTED_NS = 200e3  # few shorter samples meet a timer interrupt
_SHORTEST_CORRECTED_MEAN_NS = 20e3  # but a mean does not reject even those few
_PROBES_INSIDE = 64  # per call, as far as these periods allow
_LEAST_PROBE_PERIOD_US, _MOST_PROBE_PERIOD_US = 500, 2000
_NS_FOR_KEYS = _NS_FOR_SPARES = 5e6
_NS_FOR_FIRST_KEYS = 500e6
_LEAST_KEYS = 2
_NS_AROUND_EACH_SAMPLE = 25e3
_NS_TO_START = 10e6  # with the harness's lead-in
_SECONDS_FOR_LAYOUTS = 0.08  # of one process
_MOST_LAYOUTS = 2 * LAYOUTS_PER_BLOCK
_MOST_LOADED = 256  # MAX_BUILDS of harness/request.h
# For a build that takes turns. A handshake has so much code that its first dozen calls are slow,
# the first by a tenth. Its samples are cheap beside that warm-up and the set-up of its library.
_TURNS_IF_STEADY, _TURNS_IF_VARYING = (10e6, 21), (50e6, 501)
_TURNS_WARM_UP_NS, _MOST_TURNS_WARM_UPS = 6e6, 20
_NS_TO_SET_UP = 30e6
_ELAPSED_OVER_OWN = 3  # with the peer's turns, and the watch for interrupts


@dataclass(frozen=True)
class Process:
    arms: list[Arm]
    settings: dict[str, object]
    seconds_per_layout: float  # without the start
    is_alone: bool = False  # no other build or layout may share it

    @property
    def seconds(self) -> float:
        return self.seconds_with(1)

    def seconds_with(self, layouts: int) -> float:
        return _NS_TO_START / 1e9 + layouts * self.seconds_per_layout

    @property
    def most_layouts(self) -> int:
        """Quick ones share a process, whose start would otherwise take most of the quiet time."""
        affordable = int(_SECONDS_FOR_LAYOUTS / self.seconds_per_layout)
        most = min(_MOST_LAYOUTS, affordable, _MOST_LOADED // (2 * len(self.arms)))
        return 1 if self.is_alone else max(1, most)


def _sample_ns(calibration: Calibration) -> float:
    """8,000 ticks of a fast clock, and many steps of a coarse one."""
    tick_ns = 1e9 / calibration.ticks_per_second
    return max(600 * calibration.step * tick_ns, min(8000 * tick_ns, 8000))


def _probe_period_us(call_ns: float) -> int:
    if call_ns < _SHORTEST_PROBED_INSIDE_NS:
        return 0
    period = int(call_ns / 1000 / _PROBES_INSIDE)
    return min(_MOST_PROBE_PERIOD_US, max(_LEAST_PROBE_PERIOD_US, period))


def _batch(session: Session, operation: str, cost: Cost, *, varies: bool) -> int:
    """Each call of a batch has an input of its own. Only where those that stay warm are too few to
    time does a batch go round them again."""
    if varies and operation in ON_EXCHANGES and cost.least_ns > _SHORTEST_SINGLE_CALL_NS:
        return 1  # so that a sample is the same input in every build
    sample_ns = _sample_ns(session.calibration)
    # A power of two, so that the gate's noise seldom gives two runs different batches.
    batch: int = 2 ** max(0, math.ceil(math.log2(sample_ns / cost.least_ns)))
    least_share = _LEAST_SHARE_OF_EXCHANGES if operation in ON_EXCHANGES else _LEAST_SHARE_OF_INNER
    if cost.in_place or cost.slots * cost.least_ns >= least_share * sample_ns:
        return min(batch, cost.slots)
    return batch


def _warm_ups(cost: Cost, *, takes_turns: bool) -> int:
    if cost.mean_ns >= _LONGEST_WARMED_NS:
        return 0
    if takes_turns:
        return min(_MOST_TURNS_WARM_UPS, math.ceil(_TURNS_WARM_UP_NS / cost.least_ns))
    return math.ceil(_WARM_UP_NS / cost.least_ns)


def _arms(
    session: Session, operation: str, samples: int, only: Build | None, *, varies: bool
) -> list[Arm]:
    """All take as many samples, and so the same inputs: an odd number, which has a true median."""
    builds = (own for own in session.loaded_builds() if not only or own.name == only)
    costs = {build: build.cost(operation) for build in builds if build.offers(operation)}
    slowest = max((cost.mean_ns for cost in costs.values()), default=1)
    least = _ROUNDS if slowest < _LONGEST_WARMED_NS else 1
    arm_ns, most = _IF_VARYING if varies else _IF_STEADY
    if session.takes_turns:
        arm_ns, most = _TURNS_IF_VARYING if varies else _TURNS_IF_STEADY
    samples = samples or min(most, max(least, int(arm_ns / slowest) | 1))
    shortest_corrected = _SHORTEST_CORRECTED_MEAN_NS if varies else _SHORTEST_CORRECTED_NS
    return [
        Arm(
            build,
            operation,
            batch=_batch(session, operation, cost, varies=varies),
            samples=samples,
            warm_ups=_warm_ups(cost, takes_turns=session.takes_turns),
            probe_period_us=_probe_period_us(cost.mean_ns),
            correct_interrupts=cost.mean_ns > shortest_corrected
            and not session.calibration.counter,
        )
        for build, cost in costs.items()
    ]


def _with_census(arms: list[Arm]) -> list[Arm]:
    """The fastest of the builds that do the same work takes more samples, and a census."""

    def call_ns(arm: Arm) -> float:
        return arm.build.cost(arm.operation).mean_ns

    if arms[0].operation not in ON_EXCHANGES or any(arm.batch > 1 for arm in arms):
        return arms
    able = (a for a in arms if a.build.candidate.gate_result.repeatable and not a.build.is_control)
    groups = grouped(able, lambda arm: arm.build.candidate.recipe.output_group).values()
    leaders = {}
    for leader in (min(group, key=call_ns) for group in groups):
        calls = int(_NS_FOR_CENSUS / len(groups) / (call_ns(leader) + _NS_AROUND_EACH_SAMPLE))
        samples = max(leader.samples, calls // _MOST_CALLS_PER_SAMPLE)
        if (each := min(_MOST_CALLS_PER_SAMPLE, calls // samples)) > 1:
            leaders[leader] = replace(leader, samples=samples, census=each)
    return [leaders.get(arm, arm) for arm in arms]


def _arm_ns(arm: Arm) -> float:
    samples = arm.samples * (1 + arm.census)
    calls = samples * arm.batch + arm.warm_ups * min(_ROUNDS, arm.samples)
    return arm.build.cost(arm.operation).mean_ns * calls + samples * _NS_AROUND_EACH_SAMPLE


def _pool(session: Session, arms: list[Arm], spares: int) -> tuple[dict[str, object], float]:
    """The harness's settings for the inputs, and the time that it takes to draw them."""
    if arms[0].operation not in ON_EXCHANGES:
        return {"spare_inputs": spares}, 0
    owners = {id(owner): owner for owner in (session.pool_owner(arm.build) for arm in arms)}
    costs = [item for owner in owners.values() for item in owner.gate_result.costs.items()]
    keygen_ns = sum(cost.mean_ns for name, cost in costs if name == "keygen")
    exchange_ns = sum(cost.mean_ns for name, cost in costs if name in END_TO_END) - keygen_ns
    is_keygen = arms[0].operation == "keygen"
    stride = max(min(arm.batch, arm.build.cost(arm.operation).slots) for arm in arms)
    affordable = int(_NS_FOR_SPARES / stride / (exchange_ns + keygen_ns * is_keygen))
    spares = min(spares, max(affordable, spares // 3))
    entries = (max(arm.samples for arm in arms) + spares) * stride
    warm = any(arm.warm_ups for arm in arms)  # the warm-up has a key of its own
    keys, kept, made = entries, 0, entries + warm
    if not is_keygen and made * keygen_ns > _NS_FOR_KEYS:
        keys, kept = _kept_keys(session.kept_keys, entries, stride, warm, keygen_ns)
        made = min(keys + warm, kept - session.kept_keys)
    settings: dict[str, object] = {
        "pool_entries": entries,
        "pool_keys": keys,
        "warm_entries": stride * warm,
        "stride": stride,
        "kept_keys": kept,
        "spare_inputs": spares,
    }
    return settings, made * keygen_ns + (entries + stride * warm) * exchange_ns


def _kept_keys(so_far: int, entries: int, stride: int, warm: int, ns: float) -> tuple[int, int]:
    """How many keys the timed inputs take in turn, and how many are kept after this process. Each
    process adds at least one, so that the interval covers the choice of keys."""
    kept = max(
        so_far + max(1, int(_NS_FOR_KEYS / ns)), min(entries + warm, int(_NS_FOR_FIRST_KEYS / ns))
    )
    keys = min(entries, max(_LEAST_KEYS, kept - warm))
    # Otherwise a visit would meet only some of the keys.
    while keys < entries and math.gcd(keys, stride * _ROUNDS) > 1:
        keys += 1
    return keys, max(kept, keys + warm)


def plan_process(
    session: Session,
    operation: str,
    *,
    samples: int = 0,
    retakes: bool = False,
    varies: bool = False,
    only: Build | None = None,
) -> Process | None:
    """None if no working build offers it. `samples` overrides the number that each arm takes, and
    `retakes` adds inputs for those that have to be taken again."""
    if not (arms := _arms(session, operation, samples, only, varies=varies)):
        return None
    retaken = retakes and not varies and not all(arm.probe_period_us for arm in arms)
    arms = _with_census(arms) if varies else arms
    pool, pool_ns = _pool(session, arms, arms[0].samples * retaken)
    settings: dict[str, object] = {
        "task": "paired",
        "probe_loops": session.calibration.probe_loops,
        "rounds": 1 if session.takes_turns else _ROUNDS,
        "varies": int(varies),
        **pool,
    }
    if session.calibration.counter:
        settings["counter"] = session.calibration.counter
    ns = pool_ns + sum(map(_arm_ns, arms))
    if session.takes_turns:
        ns = _NS_TO_SET_UP * len(arms) + _ELAPSED_OVER_OWN * ns
    return Process(arms, settings, ns / 1e9, is_alone=session.takes_turns)
