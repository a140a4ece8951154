"""Tells a running job which operations still need processes, by the code that makes the tables."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from pqcycles.model.variant import CONTROL
from pqcycles.stats.estimates import PairedEstimates
from pqcycles.stats.intervals import BETWEEN_RUNS
from pqcycles.stats.replicates import (
    Replicates,
    arm_rows,
    judged,
    paired_replicates,
    without_stale_controls,
)

LEAST_PROCESSES = 10  # so that a few that agree by luck do not end a job
ENOUGH_PER_LAYOUT = 3  # processes
_DRAWS = 300


class Progress(NamedTuple):
    replicates: int  # the quiet processes of the operation's least known arm
    precise: bool


def precision_of_one_job(precision: float, jobs: int) -> float:
    """What each job must reach for all of them together to reach `precision`."""
    return math.sqrt(precision**2 + (jobs - 1) * max(0, precision**2 - BETWEEN_RUNS**2))


def judge_progress(
    interpreted: pd.DataFrame,
    quiet: float | None,
    passed: Sequence[tuple[str, str]],
    operations: Sequence[str],
    precision: float,
    layouts: int = 1,
) -> dict[str, Progress]:
    """`passed` holds the (variant, compiler) of each build that still counts, the control's last."""
    samples = judged(interpreted[interpreted["operation"].isin(operations)], quiet)
    samples = without_stale_controls(samples, passed[-1] if passed else None)
    arms: dict[str, list[Replicates]] = defaultdict(list)
    for (operation, variant, compiler), rows in arm_rows(samples):
        if variant == CONTROL or (variant, compiler) in passed:
            arms[operation].append(paired_replicates(rows))
    return {name: _progress(arms[name], precision, layouts) for name in operations}


def _progress(arms: list[Replicates], precision: float, layouts: int) -> Progress:
    replicates = min((len(arm.process_medians) * arm.quiet for arm in arms), default=0)
    if replicates < max(LEAST_PROCESSES, layouts) or any(arm.cpu_shared for arm in arms):
        return Progress(replicates, False)
    if layouts > 1 and replicates >= ENOUGH_PER_LAYOUT * layouts:
        return Progress(replicates, True)  # what is left of the width is the layouts' own spread
    estimates = PairedEstimates(arms, varies=False, draws=_DRAWS)
    widths = (estimates.median(index).half_width for index in range(len(arms)))
    return Progress(replicates, all(width <= precision for width in widths))
