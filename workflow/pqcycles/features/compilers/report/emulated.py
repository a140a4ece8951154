"""The builds for other architectures, which are checked and never timed."""

from collections.abc import Iterator

from pqcycles.analysis.result import Analysis
from pqcycles.report.document import Column, Section, Table
from pqcycles.util.numbers import listed, plural

_SHOWN = ["scheme", "variant", "architecture", "compiler", "status"]
_MOST_ROWS_IN_THE_PAPER = 40


def emulated_tables(analysis: Analysis) -> Iterator[Table]:
    builds = analysis.tables["builds"]
    rows = builds[builds["emulated"].eq(True)][_SHOWN].drop_duplicates()
    if not rows.empty:
        columns = [Column(name.capitalize()) for name in _SHOWN]
        caption = "The builds that met the gate under emulation. None was timed."
        yield Table("emulated", caption, columns, rows.to_numpy().tolist())


def emulated_sections(analysis: Analysis) -> Iterator[Section]:
    for table in emulated_tables(analysis):
        gates = (gate for jobs in analysis.machines.values() for job in jobs for gate in job.builds)
        emulators = "; ".join(dict.fromkeys(gate.emulator for gate in gates if gate.emulator))
        passed = sum(row[-1] == "ok" for row in table.rows)
        text = (
            f"We cross-compiled {plural(len(table.rows), 'build')} for "
            f"{listed(row[2] for row in table.rows)}, and {passed:,} passed the same gate as the "
            f"native ones, under emulation ({emulators}). An emulator's time says nothing of a "
            "processor's, so these builds have no cycles and no speedups."
        )
        short = len(table.rows) <= _MOST_ROWS_IN_THE_PAPER
        yield Section(
            "Other instruction sets", [text, table if short else "See tables/emulated.md."]
        )
