"""The passes that a job can make over a scheme besides timing it. Each has its own raw folder."""

from collections.abc import Callable

from pqcycles.counting.take import count_instructions
from pqcycles.inputs.hardware import COUNTERS, ENERGY
from pqcycles.measure.counters import count_events
from pqcycles.measure.energy import measure_energy
from pqcycles.measure.subject import Subject, Taken
from pqcycles.measure.threads.driver import run_threads
from pqcycles.runfolder.threads import PASS as THREADS

PASSES: dict[str, Callable[[Subject], Taken]] = {
    "instructions": count_instructions,
    COUNTERS: count_events,
    ENERGY: measure_energy,
    THREADS: run_threads,
}
