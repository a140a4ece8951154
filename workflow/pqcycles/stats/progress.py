"""Tells a running job which operations still need processes, by the code that makes the tables."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special  # now, and not within the budget of the first scheme

from pqcycles.model.runfolder.records import Method
from pqcycles.model.variant import CONTROL
from pqcycles.stats.arrays import Ints
from pqcycles.stats.averages import LEAST_BLOCKS
from pqcycles.stats.estimates import PairedEstimates
from pqcycles.stats.intervals import BETWEEN_RUNS, MEDIAN_VARIANCE, Estimate, Z, t_quantile
from pqcycles.stats.replicates import (
    Replicates,
    arm_rows,
    judged,
    paired_replicates,
    process_of,
    without_stale_controls,
)
from pqcycles.stats.slow_calls import doubtful_layouts, may_have_slow_calls, usual_costs
from pqcycles.stats.varying import cost_varies

LEAST_PROCESSES = 10  # so that a few that agree by luck do not end a job
_MOST_NOISE_SHARE = 0.6  # of an interval that only further layouts would narrow
_PROCESSES_FOR_SLOW_CALLS = 32  # if a few very slow samples leave open whether the cost varies
_DRAWS = 300


Build = tuple[str, str]  # a variant, or the control, and a compiler


class Progress(NamedTuple):
    by_layout: Ints  # the quiet processes of the arm that has fewest
    precise: bool
    varies: bool
    of_each: Mapping[Build, "Progress"] = {}  # if each build has processes of its own


@dataclass(frozen=True)
class Goal:
    """What one of a study's jobs works towards."""

    method: Method
    precision: float
    jobs: int
    varying: Collection[str] | None  # as the manifest declares
    share_processes: bool = True

    @property
    def least_processes(self) -> int:
        return max(LEAST_PROCESSES, LEAST_BLOCKS * self.method.block)

    def declared(self, operation: str) -> bool | None:
        return None if self.varying is None else operation in self.varying


def evenly_spread(by_layout: Ints) -> int:
    """The processes that count, since one layout's spare process does not replace another's."""
    return int(np.minimum(by_layout, by_layout.min() + 1).sum())


def judge_progress(
    interpreted: pd.DataFrame,
    quiet: float | None,
    passed: Sequence[Build],
    operations: Sequence[str],
    goal: Goal,
) -> dict[str, Progress]:
    """`passed` holds the (variant, compiler) of each build that still counts, the control's last."""
    samples = judged(interpreted[interpreted["operation"].isin(operations)], quiet)
    samples = without_stale_controls(samples, passed[-1] if passed else None)
    arms: dict[str, dict[Build, Replicates]] = defaultdict(dict)
    twins: dict[str, list[Replicates]] = defaultdict(list)
    for (operation, variant, compiler), rows in arm_rows(samples):
        counts = variant == CONTROL or (variant, compiler) in passed
        if counts and (arm := paired_replicates(rows)):
            arms[operation][variant, compiler] = arm
            if variant == CONTROL or (variant, compiler) == passed[-1]:
                twins[operation].append(arm)
    return {name: _progress(arms[name], twins[name], name, goal) for name in operations}


def _processes_by_layout(arm: Replicates, layouts: int, *, varies: bool) -> Ints:
    """A slow layout counts once a second process has timed it."""
    first = np.unique(process_of(arm.inputs), return_index=True)[1]
    if arm.layouts is None:
        return np.array([len(first) * arm.quiet])
    counts = np.bincount(arm.layouts[first], minlength=layouts) * arm.quiet
    if arm.quiet and not varies:
        doubtful = doubtful_layouts(arm)
        counts[doubtful] -= counts[doubtful] == 1
    return counts


def _progress(
    named: Mapping[Build, Replicates], twins: list[Replicates], name: str, goal: Goal
) -> Progress:
    layouts, arms = goal.method.layouts, list(named.values())
    if not arms:
        return Progress(np.zeros(layouts, int), False, bool(goal.declared(name)))
    varies = cost_varies(arms, twins, goal.declared(name))
    counts = np.array([_processes_by_layout(arm, layouts, varies=varies) for arm in arms])
    if goal.share_processes:
        counts[:] = counts.min(axis=0)
    done = np.array(
        [_has_enough(*own, goal, varies=varies) for own in zip(arms, counts, strict=True)]
    )
    if done.all() if goal.share_processes else done.any():
        estimates = PairedEstimates(arms, varies=varies, block=goal.method.block, draws=_DRAWS)
        for n in map(int, np.flatnonzero(done)):
            processes = evenly_spread(counts[n])
            done[n] = _is_narrow(arms[n], estimates.cost(n), processes, goal, varies=varies)
    done &= goal.precision > BETWEEN_RUNS
    each = (Progress(own, bool(precise), varies) for own, precise in zip(counts, done, strict=True))
    of_each = {} if goal.share_processes else dict(zip(named, each, strict=True))
    return Progress(counts.min(axis=0), bool(done.all()), varies, of_each)


def _has_enough(arm: Replicates, by_layout: Ints, goal: Goal, *, varies: bool) -> bool:
    """Whole blocks, and no open question of slow calls."""
    processes = evenly_spread(by_layout)
    has_gaps = processes % goal.method.block or (
        len(by_layout) > 1 and not by_layout[arm.keys].all()
    )
    if processes < goal.least_processes or has_gaps or arm.cpu_shared:
        return False
    return varies or processes >= _PROCESSES_FOR_SLOW_CALLS or not may_have_slow_calls(arm)


def _is_narrow(
    arm: Replicates, cost: Estimate, processes: int, goal: Goal, *, varies: bool
) -> bool:
    # Other jobs add other layouts, until there are none left. They always add other inputs.
    layouts, block = goal.method.layouts, goal.method.block
    own, in_all = processes // block, processes // block * goal.jobs
    has_all_layouts = layouts > 1 and not varies and processes * goal.jobs >= layouts
    if has_all_layouts:
        own, in_all = (min(blocks, max(2, layouts // block)) for blocks in (own, in_all))
    narrowing = t_quantile(in_all - 1) / t_quantile(own - 1) * math.sqrt(own / in_all)
    width = narrowing * math.sqrt(max(0, cost.half_width**2 - BETWEEN_RUNS**2))
    is_placement = has_all_layouts and _noise(arm, goal.jobs) < _MOST_NOISE_SHARE * width
    return math.hypot(width, BETWEEN_RUNS) <= goal.precision or is_placement


def _noise(arm: Replicates, jobs: int) -> float:
    """The part of an interval's half-width that more samples of the same layouts would remove."""
    relative = arm.samples / usual_costs(arm)
    spread = np.median(np.abs(relative - np.median(relative))) / special.ndtri(0.75)
    return math.hypot(
        Z * spread * math.sqrt(MEDIAN_VARIANCE / len(arm.samples) / jobs), arm.model_error
    )
