"""counters.csv and energy.csv."""

from functools import partial

from pqcycles.features.hardware.settings import COUNTERS, ENERGY
from pqcycles.features.hardware.tables.counters import counts_per_call
from pqcycles.features.hardware.tables.energy import energy_per_call
from pqcycles.features.hardware.tables.notices import counter_notices, energy_notices
from pqcycles.features.hardware.tables.windows import pass_tables

TABLES = [
    partial(pass_tables, COUNTERS, counts_per_call, counter_notices),
    partial(pass_tables, ENERGY, energy_per_call, energy_notices),
]
