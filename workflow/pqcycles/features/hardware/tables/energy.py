"""energy.csv: the energy per call of the package and its memory, above what they use when idle."""

import pandas as pd

from pqcycles.analysis.frames import matched
from pqcycles.analysis.ratios import as_columns
from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.tables.windows import ARM, Cells
from pqcycles.stats.intervals import Estimate, mean_estimate

_MOST_WATTS = 2000  # beyond any one package
_MOST_OTHER_CPUS_BUSY = 0.25
_LEAST_SHARE_OF_THE_CPU = 0.95
_TOO_LONG = "a window was so long that the counter may have wrapped around twice"


def energy_per_call(windows: pd.DataFrame) -> Cells:
    processes = _processes(_with_energy(windows))
    return {arm: _arm_cells(own) for arm, own in processes.groupby(ARM, sort=False)}


def _with_energy(windows: pd.DataFrame) -> pd.DataFrame:
    """Adds the microjoules of each window, and the `problem` that makes it unusable, if any."""
    most = _MOST_WATTS * windows["wall_ns"] / 1e3
    used = windows["after_uj"] - windows["before_uj"]
    used += windows["range_uj"] * (used < 0)
    jumped = (~used.between(0, most)).map({True: "the counter jumped, or was reset", False: None})
    problem = jumped.mask(most > windows["range_uj"], _TOO_LONG)
    return windows.assign(uj=used, watts=1e3 * used / windows["wall_ns"], problem=problem)


def _processes(windows: pd.DataFrame) -> pd.DataFrame:
    """One row per arm, process and domain. The energy of staging inputs is subtracted."""
    idle, calls, staging = (windows[windows["activity"] == a] for a in ("idle", "calls", "staging"))
    at_rest = idle.groupby(["process", "domain"]).agg(
        idle_watts=("watts", "mean"), idle_problem=("problem", "first")
    )
    calls = calls.join(at_rest, on=["process", "domain"])
    calls, staging = matched(calls, staging, [*ARM, "process", "domain"])
    with_calls, without = (
        (own["uj"] - calls["idle_watts"] * own["wall_ns"] / 1e3) / own["batches"]
        for own in (calls, staging)
    )
    # A more basic problem replaces the one before it.
    never_ran = (calls["batches"] == 0) | (staging["batches"] == 0)
    problem = staging["problem"].mask(never_ran, "the harness was kept from running")
    problem = problem.mask(calls["uj"] == 0, "the counter does not advance")
    for earlier in (calls["problem"], calls["idle_problem"]):
        problem = problem.mask(earlier.notna(), earlier)
    return calls.assign(
        uj=(with_calls - without) / calls["batch"],
        problem=problem,
        cpu_ns=calls["cpu_ns"] + staging["cpu_ns"],
        both_ns=calls["wall_ns"] + staging["wall_ns"],
    )


def _arm_cells(processes: pd.DataFrame) -> Row:
    cells: Row = {"window_seconds": processes["wall_ns"].median() / 1e9, "reasons": {}}
    replicates = []
    for domain, own in processes.groupby("domain", sort=False):
        usable = own[own["problem"].isna()]
        # A counter that fails half of the time cannot be trusted when it seems to work.
        if len(usable) <= len(own) / 2:
            cells["reasons"][domain] = own["problem"].dropna().iloc[-1]
            continue
        mean, _, high = mean_estimate(usable["uj"].to_numpy())
        # A difference of readings may be negative, so the interval is not cut off at zero.
        cells |= as_columns(Estimate(mean, 2 * mean - high, high), f"{domain}_uj", f"{domain}_")
        cells[f"{domain}_idle_watts"] = usable["idle_watts"].mean()
        replicates.append(len(usable))
    if replicates:
        noisy = min(replicates) < 2 or _disturbed(processes)
        cells |= {"replicates": min(replicates), "quality": "noisy" if noisy else "ok"}
    return cells


def _disturbed(processes: pd.DataFrame) -> bool:
    """RAPL measures the whole package, so it includes work on any CPU."""
    share = processes["cpu_ns"].sum() / processes["both_ns"].sum()
    others = processes["other_cpus_busy"].mean()
    return bool(share < _LEAST_SHARE_OF_THE_CPU or others > _MOST_OTHER_CPUS_BUSY)
