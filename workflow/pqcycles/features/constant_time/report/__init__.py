"""The figure, tables and sections of the check for timing leaks."""

from pqcycles.features.constant_time.report import sections
from pqcycles.features.constant_time.report.figure import grid_plots
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(figures=[grid_plots], sections=[sections.leak_sections])
