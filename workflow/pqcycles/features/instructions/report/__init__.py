"""Figures, tables and sections that explain costs and speedups by executed instructions."""

from pqcycles.features.instructions.report.architecture_figure import architecture_plots
from pqcycles.features.instructions.report.breakdown_figure import breakdown_plots
from pqcycles.features.instructions.report.sections import instruction_sections
from pqcycles.features.instructions.report.split_figure import split_plots
from pqcycles.features.instructions.report.tables import instruction_tables
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(
    figures=[split_plots, breakdown_plots, architecture_plots],
    tables=[instruction_tables],
    sections=[instruction_sections],
)
