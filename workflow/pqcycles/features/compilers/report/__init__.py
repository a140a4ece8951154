"""What flags, compilers and instruction sets do to the same code."""

from pqcycles.features.compilers.report import emulated, gap, gap_figure, release_figure, releases
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(
    figures=[gap_figure.gap_plots, release_figure.release_plots],
    tables=[gap.gap_tables, releases.release_tables, emulated.emulated_tables],
    sections=[gap.gap_sections, releases.release_sections, emulated.emulated_sections],
)
