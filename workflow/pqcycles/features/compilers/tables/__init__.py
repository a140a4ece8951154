"""gap.csv and compilers.csv."""

from pqcycles.features.compilers.tables.gap import gap_table
from pqcycles.features.compilers.tables.releases import compiler_table

TABLES = [gap_table, compiler_table]
