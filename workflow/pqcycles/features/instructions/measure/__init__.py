"""The pass that counts executed instructions, under QEMU."""

from pqcycles.features.instructions.measure.take import count_instructions
from pqcycles.features.instructions.stored import PASS

PASSES = {PASS: count_instructions}
