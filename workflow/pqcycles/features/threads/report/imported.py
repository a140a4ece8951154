"""Slowdowns as an imported file gives them."""

from collections.abc import Iterator

from pqcycles.analysis.result import Analysis
from pqcycles.report.document import Section
from pqcycles.report.imported import NAMES, given_section, given_table

_SLOWDOWNS = {
    "threads": "Threads",
    "mean_slowdown": "Mean slowdown",
    "max_slowdown": "Most slowdown",
    "normalised_latency": "Normalised latency",
}


def imported_sections(analysis: Analysis) -> Iterator[Section]:
    if analysis.run.imports and "threads" in analysis.tables:
        caption = "Cost among other threads over the cost alone, as the file gives it."
        names = (*NAMES, "experiment", "placement")
        table = given_table("threads", caption, analysis.tables["threads"], names, _SLOWDOWNS)
        yield given_section("Threads", table)
