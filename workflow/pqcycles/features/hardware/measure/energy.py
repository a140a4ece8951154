"""The pass `energy`: RAPL readings around long windows of calls, and of sleep."""

import os
import time
from collections.abc import Iterator, Mapping
from itertools import product

import pandas as pd

from pqcycles.analysis.rows import Row
from pqcycles.features.hardware.measure.powercap import (
    Zone,
    find_zones,
    other_tree,
    unreadable,
    update_seconds,
)
from pqcycles.features.hardware.stored import WINDOWS, stored_reasons
from pqcycles.model.runfolder.records import Ending
from pqcycles.model.runfolder.samples import encode_samples
from pqcycles.runner.machine import busy_shares
from pqcycles.runner.pass_processes import FinishedProcess, run_untimed
from pqcycles.runner.passes import PassContext, PassResult

_UPDATES_PER_WINDOW = 100  # a reading is up to one update old, so this errs by 1% at most
_WINDOWS_PER_ARM = 5  # with their warm-ups, and its share of the idle ones
_READINGS = ("batches", "wall_ns", "cpu_ns", "before_uj", "after_uj")


def measure_energy(context: PassContext) -> PassResult:
    least, rounds, budget = (
        float(str(context.settings[k])) for k in ("window", "rounds", "budget")
    )
    harness, machine = context.harness, context.machine
    zones, refused = find_zones(machine, harness.cpu)
    if not zones:
        return PassResult(found=stored_reasons(refused), ended_by="nothing to time")
    window = max(least, *(_UPDATES_PER_WINDOW * (update_seconds(z) or 0) for z in zones.values()))
    for number, zone in enumerate(zones.values()):
        (link := harness.work / f"zone{number}").unlink(missing_ok=True)
        link.symlink_to(zone.counter.resolve())  # an image shows /sys, but no link outside it
    settings = {"task": "energy", "zones": len(zones), "window_us": round(window * 1e6)}

    session = context.session(shares_process=True)
    deadline = time.monotonic() + budget
    rows: list[Row] = []
    ended_by: Ending = "counts"
    for _, operation in product(range(int(rounds)), context.operations):
        if rows and time.monotonic() > deadline:
            ended_by = "budget"
            break
        before = machine.cpu_times()
        if not (finished := run_untimed(session, operation, settings, _WINDOWS_PER_ARM * window)):
            continue
        if error := int(finished.answer.number("refused")):
            refused |= dict.fromkeys(zones, unreadable(os.strerror(error)))
            break
        busy = busy_shares(before, machine.cpu_times())
        others = sum(share for cpu, share in busy.items() if cpu != harness.cpu)
        rows += (row | {"other_cpus_busy": others} for row in _rows(finished, zones))
    return PassResult(
        files={WINDOWS: encode_samples(pd.DataFrame(rows))} if rows else {},
        found=stored_reasons(refused) | {"other_tree": str(other_tree() or "")},
        ended_by=ended_by,
        affinity=session.take_affinity(),
    )


def _rows(finished: FinishedProcess, zones: Mapping[str, Zone]) -> Iterator[Row]:
    for arm, activity, zone, *readings in map(str.split, finished.answer.all("window")):
        domain = list(zones)[int(zone)]
        row = finished.label(int(arm)) | {"batch": finished.arms[int(arm)].batch}
        if activity == "idle":
            row |= {"variant": "", "compiler": "", "batch": 0}
        row |= {"activity": activity, "domain": domain, "range_uj": zones[domain].range_uj}
        yield row | dict(zip(_READINGS, map(int, readings), strict=True))
