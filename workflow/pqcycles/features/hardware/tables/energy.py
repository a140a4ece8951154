"""energy.csv: what the package and its memory draw for a call, above what they draw when idle."""

from collections.abc import Iterator
from statistics import fmean, median

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, AnalysisResult, Notice
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.hardware.columns import table
from pqcycles.features.hardware.settings import ENERGY
from pqcycles.features.hardware.tables.windows import (
    ARM,
    obstacle_notices,
    over_processes,
    pass_rows,
)

_MOST_WATTS = 2000  # beyond any one package
_MOST_OTHER_CPUS_BUSY = 0.25
_LEAST_SHARE_OF_THE_CPU = 0.95


class _Unusable(Exception):
    """Readings that give no energy, with the reason."""


def energy_tables(context: AnalysisContext) -> AnalysisResult:
    if ENERGY not in context.run.passes:
        return AnalysisResult()
    rows = list(pass_rows(context, ENERGY, energy_a_call))
    notices = [*obstacle_notices(context, ENERGY, "energy ({}) could not be read")]
    return AnalysisResult({"energy": table("energy", rows)}, [*notices, *_doubts(context, rows)])


def _doubts(context: AnalysisContext, rows: list[Row]) -> Iterator[Notice]:
    trees = {str(job.found.get("other_tree", "")) for _, job in context.jobs_of(ENERGY)}
    for tree in sorted(filter(None, trees)):
        text = f"Energy was read from {tree}, which PQCYCLES_POWERCAP names, not from the kernel."
        yield "warning", ENERGY, f"{text} It is a measurement only if that shows the real counters."
    if noisy := sum(row.get("quality") == "noisy" for row in rows):
        yield (
            "warning",
            ENERGY,
            f"{noisy} of {len(rows)} figures of energy are noisy: other work ran on the machine, or "
            "there was time for only one round. Take the whole node, or raise `energy.budget`.",
        )


def energy_a_call(windows: list[Row]) -> dict[tuple[str, ...], Row]:
    idle = grouped_rows((w for w in windows if w["activity"] == "idle"), "process", "domain")
    arms = grouped_rows((w for w in windows if w["activity"] != "idle"), *ARM)
    return {arm: _arm_cells(own, idle) for arm, own in arms.items()}


def _microjoules(window: Row) -> float:
    most = _MOST_WATTS * window["wall_ns"] / 1e3
    if most > window["range_uj"]:
        raise _Unusable("a window was so long that the counter may have wrapped around twice")
    used = window["after_uj"] - window["before_uj"]
    if used < 0:
        used += window["range_uj"]
    if not 0 <= used <= most:
        raise _Unusable("the counter jumped, or was reset")
    return float(used)


def _of_process(windows: list[Row], idle: list[Row]) -> tuple[float, float]:
    """Microjoules a call, and idle watts."""
    idle_watts = fmean(1e3 * _microjoules(window) / window["wall_ns"] for window in idle)
    calls, staging = (next(w for w in windows if w["activity"] == a) for a in ("calls", "staging"))
    if not _microjoules(calls):
        raise _Unusable("the counter does not advance")
    if not calls["batches"] or not staging["batches"]:
        raise _Unusable("the harness was kept from running")

    def a_batch(window: Row) -> float:
        above_idle = _microjoules(window) - idle_watts * window["wall_ns"] / 1e3
        return float(above_idle / window["batches"])

    return (a_batch(calls) - a_batch(staging)) / calls["batch"], idle_watts


def _arm_cells(windows: list[Row], idle: dict[tuple[object, ...], list[Row]]) -> Row:
    cells: Row = {}
    reasons, replicates = {}, []
    for (domain,), own in grouped_rows(windows, "domain").items():
        found, processes = [], grouped_rows(own, "process")
        for (process,), pair in processes.items():
            try:
                found.append(_of_process(pair, idle[process, domain]))
            except _Unusable as why:
                reasons[domain] = str(why)
        # A counter that fails so often is not to be trusted when it seems to work.
        if len(found) > len(processes) / 2:
            reasons.pop(domain, None)
            estimate = over_processes([microjoules for microjoules, _ in found])
            names = (f"{domain}_{end}" for end in ("uj", "ci_low", "ci_high"))
            cells |= dict(zip(names, estimate, strict=True))
            cells[f"{domain}_idle_watts"] = fmean(watts for _, watts in found)
            replicates.append(len(found))
    if replicates:
        noisy = min(replicates) < 2 or _disturbed(windows)
        cells |= {"replicates": min(replicates), "quality": "noisy" if noisy else "ok"}
    seconds = median(w["wall_ns"] for w in windows if w["activity"] == "calls") / 1e9
    return cells | {"window_seconds": seconds, "reasons": reasons}


def _disturbed(windows: list[Row]) -> bool:
    """RAPL counts the whole package, so work on any CPU is in it."""
    share = sum(w["cpu_ns"] for w in windows) / sum(w["wall_ns"] for w in windows)
    others = fmean(window["other_cpus_busy"] for window in windows)
    return bool(share < _LEAST_SHARE_OF_THE_CPU or others > _MOST_OTHER_CPUS_BUSY)
