"""The figure, tables and sections of real TLS handshakes."""

from pqcycles.features.tls.report.figure import tls_plots
from pqcycles.features.tls.report.sections import tls_sections
from pqcycles.features.tls.report.tables import full_tables
from pqcycles.report.parts import ReportParts

REPORT = ReportParts(figures=[tls_plots], tables=[full_tables], sections=[tls_sections])
