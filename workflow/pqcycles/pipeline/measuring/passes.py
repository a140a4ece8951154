"""The passes that a job can make over a scheme besides timing it. Each has its own raw folder."""

from collections.abc import Callable

from pqcycles.features.hardware.measure.counters import count_events
from pqcycles.features.hardware.measure.energy import measure_energy
from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.features.instructions.measure.take import count_instructions
from pqcycles.features.threads.measure.driver import run_threads
from pqcycles.features.threads.stored import PASS as THREADS
from pqcycles.runner.passes import Subject, Taken

PASSES: dict[str, Callable[[Subject], Taken]] = {
    "instructions": count_instructions,
    COUNTERS: count_events,
    ENERGY: measure_energy,
    THREADS: run_threads,
}
