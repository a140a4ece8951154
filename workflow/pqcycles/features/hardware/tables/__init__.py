"""counters.csv and energy.csv."""

from pqcycles.features.hardware.tables.counters import counter_tables
from pqcycles.features.hardware.tables.energy import energy_tables

TABLES = [counter_tables, energy_tables]
