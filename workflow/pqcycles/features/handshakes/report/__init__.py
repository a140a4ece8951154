"""The figure, tables and section of what each side pays in a handshake."""

from pqcycles.features.handshakes.report.figure import handshake_plots
from pqcycles.features.handshakes.report.section import handshake_sections, imported_sections
from pqcycles.features.handshakes.report.tables import handshake_tables
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(
    figures=[handshake_plots],
    tables=[handshake_tables],
    sections=[handshake_sections, imported_sections],
    only_in_focus="handshakes",
)
