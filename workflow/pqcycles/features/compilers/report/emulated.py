"""The builds for other architectures, which are checked but never timed."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.report.document import Section, Table
from pqcycles.report.frames import unique, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import build_table, if_short, text

_WORDS = prose_of(__file__)
_HEADINGS = ("Scheme", "Variant", "Architecture", "Compiler", "Status")
_MOST_ROWS_IN_THE_PAPER = 40


def _emulated(analysis: Analysis) -> pd.DataFrame:
    builds = where(analysis.tables["builds"], emulated=True)
    return builds[[heading.lower() for heading in _HEADINGS]].drop_duplicates()


def emulated_tables(analysis: Analysis) -> Iterator[Table]:
    if not (rows := _emulated(analysis)).empty:
        caption = "The builds that went through the gate under emulation. None was timed."
        yield build_table("emulated", caption, rows, [*map(text, _HEADINGS)])


def emulated_sections(analysis: Analysis) -> Iterator[Section]:
    for table in emulated_tables(analysis):
        rows = _emulated(analysis)
        gates = (gate for jobs in analysis.machines.values() for job in jobs for gate in job.builds)
        summary = _WORDS.emulated(rows, unique(gate.emulator for gate in gates if gate.emulator))
        yield Section("Builds under emulation", [summary, if_short(table, _MOST_ROWS_IN_THE_PAPER)])
