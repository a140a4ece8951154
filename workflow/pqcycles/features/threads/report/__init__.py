"""Figures, tables and sections on schemes that run on many threads at once."""

from pqcycles.features.threads.report.figures import (
    published_plots,
    slowdown_plots,
    throughput_plots,
)
from pqcycles.features.threads.report.sections import thread_sections
from pqcycles.features.threads.report.tables import thread_tables
from pqcycles.report.parts import ReportParts
from pqcycles.report.view import of_view

REPORT = ReportParts(
    figures=[slowdown_plots, throughput_plots, published_plots],
    tables=[of_view(thread_tables)],
    sections=[of_view(thread_sections)],
)
