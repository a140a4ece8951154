"""Reduces an arm's samples to its replicates: one median per code layout, or else per process."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pqcycles.model.runfolder.samples import IDLE, Role
from pqcycles.model.variant import CONTROL
from pqcycles.stats.arrays import Bools, Floats, Ints
from pqcycles.stats.long_calls import extrapolate
from pqcycles.stats.quiet import DRIFT_TOLERANCE, MOST_CPU_TAKEN_PERCENT, Cause, causes, losses

ARM = ["operation", "variant", "compiler"]
OF_A_SAMPLE = [
    "process",
    "input",
    "role",
    "cost",
    "ceiling",
    "batch",
    "subtracted",
    "ns",
    "cause",
    "loss",
    "cpu_taken_percent",
    "layout",
]
NO_LAYOUT = -1
LEAST_QUIET_SAMPLES = 3
_LEAST_WELL_SAMPLED = 5  # processes
_SINGLE_ERROR = 0.1
_MOST_MODEL_ERROR = 0.25  # beyond it, an upper bound says more than an estimate
VARYING_SPREAD = 0.15  # between the 10th and 90th percentiles, over the median
_VARYING_SPREAD_IF_NOISY = 1.0  # more than a neighbour can cause
_DRIFT_TOLERANCE_IF_VARYING = 0.1
_PROCESSES_PER_JOB = 2**32
_PROCESSES_PER_PART = 2**22
_INPUTS_PER_PROCESS = 2**16


class Levels(NamedTuple):
    """One arm's value in each of its layouts, or else in each of its processes."""

    keys: Ints  # ascending, and equal in two arms where they were timed together
    values: Floats
    # 95% half-widths on a log scale, of what the spread of the values cannot show:
    least_error: float
    most_beyond: float  # how far the truth may lie outside their range
    model_error: float


class Census(NamedTuple):
    """An arm's rough calls on many inputs, quiet or not."""

    inputs: Ints
    costs: Floats
    losses: Floats  # the share of their speed that the probes beside each call lost


def _nothing() -> Any:
    return np.zeros(0)


@dataclass(frozen=True)
class Replicates:
    """One arm. A replicate is a layout, or else a process. `keys` numbers them across jobs, so that
    arms can be paired."""

    keys: Ints
    medians: Floats
    means: Floats
    samples: Floats  # the quiet ones, or the ceilings of all if none was quiet
    ns: float
    taken: int
    quiet: bool
    cause: Cause  # the commonest among its disturbed samples
    started: int = 0  # replicates that sampled it, quiet or not
    cpu_shared: bool = False  # most of `samples` were taken between another process's time slices
    # 95% half-widths on a log scale, of what the spread of the replicates cannot show:
    single_error: float = math.nan  # how far one replicate may lie from the truth
    model_error: float = 0  # of the extrapolation of long calls
    between_jobs: float = 0  # where they share layouts
    # Under the paired protocol, for each of `samples`:
    inputs: Ints = field(default_factory=_nothing)  # equal in two arms where the input was
    losses: Floats = field(default_factory=_nothing)  # NaN unless it is a long call
    checked: Bools = field(default_factory=_nothing)  # a slow one's input was taken again
    again: Floats = field(default_factory=_nothing)  # the least cost of that; NaN if not taken
    again_is_quiet: Bools = field(default_factory=_nothing)
    census: Census | None = None
    sample_ns: float = math.nan  # the usual length of a sample
    # If the replicates are layouts:
    by_process: "Replicates | None" = None
    layouts: Ints | None = None  # of each of `samples`
    layout_spread: float = math.nan  # their standard deviation on a log scale

    @property
    def jobs(self) -> Ints:
        """Of each replicate, if they are processes."""
        return self.keys // _PROCESSES_PER_JOB

    @property
    def process_medians(self) -> Floats:
        """In the order in which they ran."""
        return (self.by_process or self).medians

    @property
    def sample_replicates(self) -> Ints:
        return process_of(self.inputs) if self.layouts is None else self.layouts

    def levels(self, keys: Ints, values: Floats, count: int) -> Levels:
        """`count` is the number of independent values behind them. A few say little of their spread."""
        errors = self.single_error / count**2, self.single_error / len(keys)
        return Levels(keys, values, *errors, math.hypot(self.model_error, self.between_jobs))


def process_of(inputs: Ints) -> Ints:
    return inputs // _INPUTS_PER_PROCESS


def varies_by_design(costs: Floats, *, quiet: bool = True) -> bool:
    low, median, high = np.percentile(costs, [10, 50, 90])
    return bool(high - low > (VARYING_SPREAD if quiet else _VARYING_SPREAD_IF_NOISY) * median)


def judged(samples: pd.DataFrame, quiet: float | None, job: int = 0, part: int = 0) -> pd.DataFrame:
    """The timed rows of one job's interpreted samples, each with its `cause`."""
    timed = samples[samples["operation"] != IDLE]
    strict = causes(timed, quiet)
    # The clock drifts more across a longer call. Where calls differ in length by design, holding
    # them all to one drift would keep the short ones, and the drift is small beside their spread.
    tolerance = np.full(len(timed), DRIFT_TOLERANCE)
    costs = timed["cost"].to_numpy()
    for rows in timed.groupby(ARM, observed=True).indices.values():
        calm = costs[rows][strict[rows] <= Cause.DRIFT]
        if len(calm) and varies_by_design(calm):
            tolerance[rows] = _DRIFT_TOLERANCE_IF_VARYING
    timed = numbered(timed, job, part)
    return timed.assign(cause=causes(timed, quiet, tolerance), loss=losses(timed, quiet))


def without_stale_controls(
    samples: pd.DataFrame, control_of: tuple[str, str] | None
) -> pd.DataFrame:
    """When a build fails, the control moves to another. Only copies of that one count."""
    variant, compiler = control_of or ("", "")
    current = (samples["copy_of"] == variant) & (samples["compiler"] == compiler)
    return samples[(samples["variant"] != CONTROL) | current]


def numbered(samples: pd.DataFrame, job: int, part: int = 0) -> pd.DataFrame:
    first = job * _PROCESSES_PER_JOB + part * _PROCESSES_PER_PART
    return samples.assign(
        process=samples["process"].astype("int64") + first,
        layout=samples.get("layout", NO_LAYOUT),
        role=samples.get("role", int(Role.PLAIN)),
    )


def arm_rows(samples: pd.DataFrame) -> Iterator[tuple[tuple[str, str, str], dict[str, Floats]]]:
    """For each (operation, variant, compiler), the columns that replicates are made from."""
    columns = {name: samples[name].to_numpy() for name in OF_A_SAMPLE}
    for key, rows in samples.groupby(ARM, observed=True).indices.items():
        assert isinstance(key, tuple)
        yield (key[0], key[1], key[2]), {name: column[rows] for name, column in columns.items()}


def commonest_cause(cause: Ints) -> Cause:
    counts = np.bincount(cause, minlength=len(Cause))
    return Cause(1 + int(np.argmax(counts[1:]))) if counts[1:].any() else Cause.QUIET


def _counting(process: Ints, inputs: Ints, quiet: Bools) -> Bools:
    """One quiet sample of each input, from the processes that have several, if enough do. A lone
    quiet sample among disturbed ones is more often one that the probes misjudged."""
    kept = np.zeros(len(quiet), dtype=bool)
    kept[np.flatnonzero(quiet)[np.unique(inputs[quiet], return_index=True)[1]]] = True
    index = np.unique(process, return_inverse=True)[1]
    counts = np.bincount(index, weights=kept)
    several = counts >= LEAST_QUIET_SAMPLES
    enough = several.sum() >= min(_LEAST_WELL_SAMPLED, np.count_nonzero(counts) / 2)
    return kept & several[index] if enough else kept


def paired_replicates(rows: dict[str, Any]) -> Replicates | None:
    """From the quiet samples; or from all, as an upper bound, if there are none. None if the arm has
    only a census."""
    inputs = rows["process"].astype(np.int64) * _INPUTS_PER_PROCESS + rows["input"].astype(np.int64)
    role = rows.get("role", np.full(len(inputs), Role.PLAIN))
    columns: dict[str, Any] = rows | {"input": inputs, "role": role}
    timed, again, census = (
        {name: column[chosen] for name, column in columns.items()}
        for chosen in (role <= Role.CHECKED, role == Role.AGAIN, role == Role.CENSUS)
    )
    if not len(timed["cost"]):
        return None
    arm, chosen = _by_process(timed)
    least, calm = np.full(len(arm.inputs), np.nan), np.zeros(len(arm.inputs), bool)
    # A long call is taken again only if it is slower than a neighbour could make it.
    is_calm = (again["cause"] == Cause.QUIET) | np.isfinite(again["loss"])
    retake, sample = _places_in(arm.inputs, again["input"])
    np.fmin.at(least, sample, again["cost"][retake])
    np.logical_or.at(calm, sample, is_calm[retake])
    arm = replace(
        arm,
        taken=arm.taken + len(again["cost"]),
        again=least,
        again_is_quiet=calm,
        census=Census(census["input"], census["cost"], np.nan_to_num(census["loss"]))
        if len(census["cost"])
        else None,
    )
    layout = np.asarray(timed.get("layout", [NO_LAYOUT]), dtype=np.int64)
    return arm if layout[0] == NO_LAYOUT else _by_layout(arm, layout[chosen], len(set(layout)))


def _places_in(inputs: Ints, wanted: Ints) -> tuple[Bools, Ints]:
    """Which of `wanted` are among the inputs, and where."""
    found, order = np.isin(wanted, inputs), np.argsort(inputs)
    return found, order[np.searchsorted(inputs, wanted[found], sorter=order)]


def _by_process(rows: dict[str, Any]) -> tuple[Replicates, Bools]:
    """Also returns which of the rows it uses."""
    process, cause = process_of(rows["input"]), rows["cause"].astype(np.int64)
    kept = _counting(process, rows["input"], cause == Cause.QUIET)
    factors, error = np.ones(len(cause)), 0.0
    if (long := np.isfinite(rows["loss"])).any():
        fit = extrapolate(rows["cost"][long], rows["loss"][long])
        kept &= ~long
        if fit.error <= _MOST_MODEL_ERROR:
            kept[long], factors[long], error = fit.kept, fit.factors, fit.error
    quiet = bool(kept.any())
    chosen = kept if quiet else np.ones_like(kept)
    costs, ns = ((rows[name] * factors)[chosen] for name in ("cost" if quiet else "ceiling", "ns"))
    checked = rows["role"][chosen] == Role.CHECKED
    if quiet and checked.any():
        own = process[chosen], costs, rows["subtracted"][chosen]
        costs[checked] = _with_interrupts_matched(*(column[checked] for column in own))
    arm = replace(
        from_groups(process[chosen], costs, ns, len(process), quiet, commonest_cause(cause)),
        inputs=rows["input"][chosen],
        losses=rows["loss"][chosen],
        checked=checked,
        sample_ns=float(np.median(ns * rows["batch"][chosen])),
        started=len(np.unique(process)),
        cpu_shared=bool((rows["cpu_taken_percent"][chosen] > MOST_CPU_TAKEN_PERCENT).mean() > 0.5),
        single_error=_SINGLE_ERROR,
        model_error=error,
    )
    return arm, chosen


def _with_interrupts_matched(process: Ints, costs: Floats, subtracted: Floats) -> Floats:
    """The watch after a sample shows what interrupts take, but not whether one hit that sample. In
    each process of a steady cost, the slowest sample therefore gets the largest correction."""
    raw, matched = costs / (1 - subtracted), np.empty(len(costs))
    matched[np.lexsort((raw, process))] = subtracted[np.lexsort((subtracted, process))]
    return np.asarray(raw * (1 - matched))


def _by_layout(arm: Replicates, layouts: Ints, started: int) -> Replicates:
    """Processes with one layout share its effect, in every job, so they are one replicate."""
    first_samples = np.unique(arm.sample_replicates, return_index=True)[1]
    _, layout, repeats = np.unique(layouts[first_samples], return_inverse=True, return_counts=True)
    logs = np.log(arm.medians)
    means = np.bincount(layout, weights=logs) / repeats
    # Where layouts were repeated, the part of their variance that is only noise is known.
    noise = ((logs - means[layout]) ** 2).sum() / max(1, (repeats - 1).sum()) * (1 / repeats).mean()
    variance = means.var(ddof=1) - noise if len(means) > 1 else math.nan
    of_jobs = group_medians(arm.jobs, logs - group_medians(layout, logs)[layout])
    pooled = from_groups(layouts, arm.samples, arm.samples, arm.taken, arm.quiet, arm.cause)
    return replace(
        arm,
        keys=pooled.keys,
        medians=pooled.medians,
        means=pooled.means,
        started=started,
        between_jobs=(of_jobs.max() - of_jobs.min()) / 2,
        by_process=arm,
        layouts=layouts,
        layout_spread=float(np.sqrt(np.maximum(variance, 0))),
    )


def group_medians(group: Ints, values: Floats) -> Floats:
    """In ascending order of the groups. A running job cannot wait for pandas."""
    order = np.lexsort((values, group))
    _, starts, sizes = np.unique(group[order], return_index=True, return_counts=True)
    return np.asarray(
        (values[order][starts + (sizes - 1) // 2] + values[order][starts + sizes // 2]) / 2
    )


def from_groups(
    group: Ints, costs: Floats, ns: Floats, taken: int, quiet: bool, cause: Cause
) -> Replicates:
    keys, index, sizes = np.unique(group, return_inverse=True, return_counts=True)
    return Replicates(
        keys=keys,
        medians=group_medians(group, costs),
        means=np.bincount(index, weights=costs) / sizes,
        samples=costs,
        ns=float(np.median(ns)),
        taken=taken,
        quiet=quiet,
        cause=cause,
    )
