"""The figure and section on noise and the control."""

from pqcycles.features.diagnostics.report.figure import diagnostics
from pqcycles.features.diagnostics.report.section import noise_section
from pqcycles.report.parts import ReportParts
from pqcycles.report.view import of_leading_compiler

REPORT = ReportParts(figures=[of_leading_compiler(diagnostics)], sections=[noise_section])
