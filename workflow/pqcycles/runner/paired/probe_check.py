"""Finds how long the probes must run, on this processor, to forget the code that ran before."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pqcycles.model.runfolder.records import ProbeCheck
from pqcycles.runner.schedule import plan_process
from pqcycles.runner.session import Session
from pqcycles.stats.quiet import CONTENTION_TOLERANCE

_MOST_DISCARDS = 32
_MOST_ERROR = CONTENTION_TOLERANCE / 2
_TRIALS = 24
_LEAST_QUIET_TRIALS = 12
_MOST_SPREAD = 1.5  # between the quartiles of an error that is our own
_LONGEST_PROCESS_SECONDS = 0.25
_LONGEST_CALL_NS = 1e6  # a longer one seldom has quiet on both sides


def check_probes(session: Session, quiet: float) -> ProbeCheck:
    """Doubles the discarded passes until the probes read quiet straight after our own synthetic
    code and after each build of the session, whenever the core is quiet before and after."""
    discards = 1
    while True:
        error = probe_error(*_run_trials(session, quiet, discards), quiet)
        if error is None:
            return ProbeCheck()
        if error <= _MOST_ERROR:
            return ProbeCheck(outcome="passed", discards=discards, error=error)
        if discards >= _MOST_DISCARDS:  # long probes that do not help would only do harm
            return ProbeCheck(outcome="failed", error=error)
        discards *= 2


def probe_error(trials: NDArray[np.void], overhead: float, quiet: float) -> float | None:
    """How far the probes are off after the code that moves them most. None if too few trials
    were quiet to tell."""
    moments = ("before", "inside", "after")
    latency = np.array([trials[f"latency_{when}"] - overhead for when in moments])
    ratio = np.array([trials[f"throughput_{when}"] - overhead for when in moments]) / latency
    calm = (np.abs(ratio[[0, 2]] / quiet - 1) <= CONTENTION_TOLERANCE).all(axis=0)
    errors = np.maximum(np.abs(ratio[1] / quiet - 1), np.abs(latency[1] / latency[2] - 1))
    groups = [errors[calm & (trials["arm"] == arm)] for arm in np.unique(trials["arm"])]
    off = []
    for own in (own for own in groups if len(own) >= _LEAST_QUIET_TRIALS):
        # Our own code moves the probes by as much in every trial, and a neighbour by any amount.
        # Needless passes are not harmless: 32 made portable code read up to 9% high on Zen 3.
        low, q1, q3 = np.percentile(own, [10, 25, 75])
        if low > _MOST_ERROR and q3 > _MOST_SPREAD * q1:
            return None
        off.append(float(low))
    return round(max(off), 4) if off else None


def _run_trials(session: Session, quiet: float, discards: int) -> tuple[NDArray[np.void], float]:
    """Of the operation that runs most code among those that are short enough."""
    builds = session.loaded_builds()
    costs = builds[0].candidate.gate_result.costs if builds else {}
    short = [name for name, cost in costs.items() if cost.mean_ns < _LONGEST_CALL_NS]
    longest = max(short, key=lambda name: costs[name].mean_ns, default="")
    process = plan_process(session, longest, samples=1)
    if process and process.seconds > _LONGEST_PROCESS_SECONDS:  # its keys take too long to make
        process = None
    arms = [
        replace(arm, warm_ups=1)
        for arm in (process.arms if process else [])
        if not arm.build.is_control and arm.build.cost(longest).mean_ns < _LONGEST_CALL_NS
    ]
    settings = (process.settings if process else {}) | {
        "task": "probe_check",
        "probe_loops": session.calibration.probe_loops,
        "probe_discards": discards,
        "quiet_ppm": round(1e6 * quiet * (1 + CONTENTION_TOLERANCE)),
        "rounds": _TRIALS,
    }
    answer = session.ask(arms, settings, 1 + (process.seconds if process else 0))
    return answer.samples, answer.number("overhead")
