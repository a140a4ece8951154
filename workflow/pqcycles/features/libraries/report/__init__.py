"""The figure, tables and sections that compare libraries."""

from pqcycles.features.libraries.report import sections
from pqcycles.features.libraries.report.figure import library_plots
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(
    figures=[library_plots],
    sections=[sections.ranking, sections.kept_keys, sections.described],
)
