"""The builds for other architectures, which are checked but never timed."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.report.document import Section, Table
from pqcycles.report.frames import unique, where
from pqcycles.report.prose import prose_of
from pqcycles.report.table_builder import build_table, if_short, text
from pqcycles.report.view import View

_WORDS = prose_of(__file__)
_HEADINGS = ("Scheme", "Variant", "Architecture", "Compiler", "Status")
_MOST_ROWS_IN_THE_PAPER = 40


def _emulated(view: View) -> pd.DataFrame:
    builds = where(view.tables["builds"], emulated=True)
    return builds[[heading.lower() for heading in _HEADINGS]].drop_duplicates()


def emulated_tables(view: View) -> Iterator[Table]:
    if not (rows := _emulated(view)).empty:
        caption = "The builds that went through the gate under emulation. None was timed."
        yield build_table("emulated", caption, rows, [*map(text, _HEADINGS)])


def emulated_sections(view: View) -> Iterator[Section]:
    for table in emulated_tables(view):
        rows = _emulated(view)
        gates = (
            gate for jobs in view.analysis.machines.values() for job in jobs for gate in job.builds
        )
        summary = _WORDS.emulated(rows, unique(gate.emulator for gate in gates if gate.emulator))
        yield Section("Builds under emulation", [summary, if_short(table, _MOST_ROWS_IN_THE_PAPER)])
