"""Figures, tables and sections on schemes that run on many threads at once."""

from pqcycles.features.threads.report import figures
from pqcycles.features.threads.report.sections import thread_sections
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(
    figures=[figures.slowdown_plots, figures.throughput_plots, figures.published_plots],
    sections=[thread_sections],
)
