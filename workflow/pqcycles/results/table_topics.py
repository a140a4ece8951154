"""The analyses that build on the timing's tables, in the order in which they run."""

from collections.abc import Callable

from pqcycles.analysis.context import Basis, Derived
from pqcycles.features.claims.tables import claim_tables
from pqcycles.features.compilers.tables.gap import gap_table
from pqcycles.features.compilers.tables.releases import compiler_table
from pqcycles.features.handshakes.tables import balance_topic
from pqcycles.features.hardware.tables.counters import counters_topic
from pqcycles.features.hardware.tables.energy import energy_topic
from pqcycles.features.instructions.tables import instruction_tables
from pqcycles.features.threads.tables import thread_tables

# Claims come last, as they may be about any other table.
TOPICS: list[Callable[[Basis], Derived]] = [
    gap_table,
    compiler_table,
    thread_tables,
    balance_topic,
    counters_topic,
    energy_topic,
    instruction_tables,
    claim_tables,
]
