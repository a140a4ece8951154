"""The pass that runs a scheme on several threads at once."""

from pqcycles.features.threads.measure.driver import run_threads
from pqcycles.features.threads.stored import PASS

PASSES = {PASS: run_threads}
