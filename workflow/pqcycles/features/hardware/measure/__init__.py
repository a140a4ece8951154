"""The passes `counters` and `energy`."""

from pqcycles.features.hardware.measure.counters import count_events
from pqcycles.features.hardware.measure.energy import measure_energy
from pqcycles.features.hardware.settings import COUNTERS, ENERGY

PASSES = {COUNTERS: count_events, ENERGY: measure_energy}
