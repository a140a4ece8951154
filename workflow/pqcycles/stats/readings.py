"""From a job's raw clock readings to the cost of a call, and to what the probes say."""

import numpy as np
import pandas as pd

from pqcycles.model.runfolder.records import Calibration
from pqcycles.stats.arrays import Floats

# Latencies are whole numbers. A shared core can stretch the one-cycle chain by a tenth.
LATENCY_TOLERANCE = 0.12
_DITHER_SEED = 0
_MOST_REAL_DRIFT = 0.1
# Interrupts may take a fifth of the watch after a sample, or up to half if it is only one interrupt.
_MOST_INTERRUPT_SHARE, _INTERRUPT_NS = (0.2, 0.5), 50e3


def interpret(
    samples: pd.DataFrame, calibration: Calibration, *, probed: bool = True
) -> pd.DataFrame:
    """`samples` with, for one call, `cost` in the job's unit, the `ceiling` that it has however it
    was disturbed, `ns`, and the share `subtracted` from the cost for interrupts; and with probes,
    `contention` (throughput probe over latency probe), `drift` (between the latency probes), whether
    the watch for interrupts `stalled`, and `latency_ratio` (a multiplication's checked latency over
    the job's; NaN if unchecked)."""
    batch = np.maximum(1, samples["batch"].to_numpy())
    ns_per_tick = 1e9 / calibration.ticks_per_second
    if not probed:
        raw = samples["ticks"].to_numpy() / batch
        return samples.assign(cost=raw, ceiling=raw, ns=raw * ns_per_tick, subtracted=0.0)

    overhead = samples["overhead"].to_numpy(dtype=float)
    # A median of a coarse clock's readings sticks to its steps. Spreading each reading over its
    # step interpolates between them, as a median of grouped data does.
    dither = (
        np.random.default_rng(_DITHER_SEED).uniform(-0.5, 0.5, (len(samples), 5)) * calibration.step
    )

    def ticks(column: str, noise: Floats | float = 0) -> Floats:
        return np.asarray(np.maximum(samples[column].to_numpy() - overhead + noise, 1e-3))

    before, after = ticks("latency_before", dither[:, 0]), ticks("latency_after", dither[:, 1])
    contention = np.maximum(
        ticks("throughput_before", dither[:, 2]) / before,
        ticks("throughput_after", dither[:, 3]) / after,
    )
    inside = samples["latency_inside"].to_numpy() > 0
    lesser = np.minimum(before, after)
    drift = np.abs(after - before) / lesser
    # A probe that met an interrupt would make its sample look cheap.
    around = np.where(drift > _MOST_REAL_DRIFT, lesser, (before + after) / 2)
    latency = np.where(inside, ticks("latency_inside"), around)
    elapsed = ticks("ticks", dither[:, 4]) / batch
    # More than this is one long stall after the sample, which says nothing of the sample itself.
    share = samples["interrupt_ppm"].to_numpy() / 1e6
    one_interrupt = _INTERRUPT_NS / (elapsed * batch * ns_per_tick)
    watches_short_samples = "role" in samples  # older files keep the costs that they had
    stalled = share > np.clip(one_interrupt * watches_short_samples, *_MOST_INTERRUPT_SHARE)
    subtracted = np.where(stalled, 0, share)
    # The watch can meet interrupts that the sample did not, so none come off the ceiling.
    cost, ceiling = elapsed * (1 - subtracted), elapsed
    checked = np.asarray(samples.get("multiply_sixteenths", np.zeros(len(samples))), dtype=float)
    latency_ratio = np.where(checked > 0, checked / 16 / (calibration.latency or np.nan), np.nan)
    if calibration.counter:
        counted = (samples["counted"] - samples["counter_overhead"]).to_numpy(dtype=float)
        cost = ceiling = np.maximum(counted, 1e-3) / batch
    elif calibration.probe_cycles:
        # On another kind of core the job's latency would give too few cycles.
        longer = np.where(latency_ratio > 1 + LATENCY_TOLERANCE, latency_ratio, 1)
        cost = cost * calibration.probe_cycles * longer / latency
        # A disturbance only lengthens a probe, and the check shows one that lengthens them all.
        fastest = np.minimum(lesser, latency) / np.fmax(latency_ratio, 1)
        ceiling = ceiling * calibration.probe_cycles / fastest
    return samples.assign(
        cost=cost,
        ceiling=ceiling,
        ns=elapsed * ns_per_tick,
        subtracted=subtracted,
        stalled=stalled,
        latency_ratio=latency_ratio,
        contention=np.where(inside, ticks("throughput_inside") / latency, contention),
        drift=np.where(inside, 0, drift),
        resolution=calibration.step / ticks("throughput_before"),
    )
