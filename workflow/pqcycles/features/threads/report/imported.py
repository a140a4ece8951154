"""Slowdowns as an imported file gives them."""

from collections.abc import Iterator

from pqcycles.analysis.result import Analysis
from pqcycles.report.document import Section
from pqcycles.report.imported import NAMES, imported_cells
from pqcycles.report.table_builder import build_table, if_short

_SLOWDOWNS = {
    "threads": "Threads",
    "mean_slowdown": "Mean slowdown",
    "max_slowdown": "Largest slowdown",
    "normalised_latency": "Normalised latency",
}


def imported_sections(analysis: Analysis) -> Iterator[Section]:
    if analysis.run.imports and "threads" in analysis.tables:
        rows = analysis.tables["threads"]
        caption = "The cost with other threads running over the cost alone, as the file gives it."
        cells = imported_cells(rows, (*NAMES, "experiment", "placement"), _SLOWDOWNS)
        table = build_table("threads", caption, rows, cells)
        yield Section("Threads", [if_short(table, file_type="csv")])
