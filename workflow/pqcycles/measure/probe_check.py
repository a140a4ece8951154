"""Finds how long the probes must run, on this processor, to forget the code that ran before."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pqcycles.analysis.quiet import CONTENTION_TOLERANCE, DRIFT_TOLERANCE
from pqcycles.measure.schedule import plan_process
from pqcycles.measure.session import Session
from pqcycles.runfolder.records import ProbeCheck

_MOST_DISCARDS = 32
_TRIALS = 24
_LEAST_QUIET_TRIALS = 6
_LONGEST_CALL_NS = 1e6  # a longer one seldom has quiet on both sides


def check_probes(session: Session, quiet: float, discards: int) -> ProbeCheck:
    """Doubles `discards` until the probes read quiet straight after our own synthetic code and
    after each build of the session, whenever the core is quiet before and after."""
    while True:
        trials, overhead = _run_trials(session, discards)
        errors = probe_errors(trials, overhead, quiet)
        if errors is None:
            return ProbeCheck(discards=discards)
        contention, drift = errors
        passed = contention <= CONTENTION_TOLERANCE / 2 and drift <= DRIFT_TOLERANCE
        if passed or discards >= _MOST_DISCARDS:
            outcome = "passed" if passed else "failed"
            return ProbeCheck.model_validate(
                {"outcome": outcome, "discards": discards, "error": round(max(errors), 4)}
            )
        discards *= 2


def probe_errors(
    trials: NDArray[np.void], overhead: float, quiet: float
) -> tuple[float, float] | None:
    """How far the ratio and the latency probe are off after the code that moves them most. None
    if too few trials were quiet to tell."""
    moments = ("before", "inside", "after")
    latency = np.array([trials[f"latency_{when}"] - overhead for when in moments])
    ratio = np.array([trials[f"throughput_{when}"] - overhead for when in moments]) / latency
    calm = (np.abs(ratio[[0, 2]] / quiet - 1) <= CONTENTION_TOLERANCE).all(axis=0)
    errors = np.array([ratio[1] / ratio[2], latency[1] / latency[2]]) - 1
    groups = [calm & (trials["arm"] == arm) for arm in np.unique(trials["arm"])]
    medians = [np.median(errors[:, g], axis=1) for g in groups if g.sum() >= _LEAST_QUIET_TRIALS]
    if not medians:
        return None
    contention, drift = np.abs(medians).max(axis=0)
    return float(contention), float(drift)


def _run_trials(session: Session, discards: int) -> tuple[NDArray[np.void], float]:
    """Of the operation that runs most code among those that are short enough."""
    costs = session.contestants()[0].candidate.passed.costs if session.contestants() else {}
    short = [name for name, cost in costs.items() if cost.mean_ns < _LONGEST_CALL_NS]
    longest = max(short, key=lambda name: costs[name].mean_ns, default="")
    process = plan_process(session, longest, samples=1)
    arms = [
        replace(arm, warm_ups=1)
        for arm in (process.arms if process else [])
        if not arm.contestant.is_control and arm.contestant.cost(longest).mean_ns < _LONGEST_CALL_NS
    ]
    settings = (process.settings if process else {}) | {
        "task": "probe_check",
        "probe_loops": session.calibration.probe_loops,
        "probe_discards": discards,
        "rounds": _TRIALS,
    }
    answer = session.ask(arms, settings, 1 + (process.seconds if process else 0))
    return answer.samples, answer.number("overhead")
