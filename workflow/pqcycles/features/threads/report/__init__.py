"""Figures, tables and sections on schemes that run on many threads at once."""

from pqcycles.features.threads.report import figures
from pqcycles.features.threads.report.sections import thread_sections
from pqcycles.report.parts import ReportParts
from pqcycles.report.view import of_view

REPORT = ReportParts(
    figures=[figures.slowdown_plots, figures.throughput_plots, figures.published_plots],
    sections=[of_view(thread_sections)],
)
