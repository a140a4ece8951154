"""Figures, tables and sections that compare the variants of a scheme."""

from pqcycles.features.speedup.report import sections
from pqcycles.features.speedup.report.distribution_figure import distributions
from pqcycles.features.speedup.report.effect_figure import effect_sizes
from pqcycles.features.speedup.report.polynomial_figure import polynomial_operations
from pqcycles.features.speedup.report.published import published_schemes
from pqcycles.features.speedup.report.published_figure import beside_published
from pqcycles.features.speedup.report.speedup_figure import end_to_end_speedups, operation_speedups
from pqcycles.features.speedup.report.stage_figure import stages
from pqcycles.features.speedup.report.tables import readable_tables
from pqcycles.report.parts import ReportParts
from pqcycles.report.view import of_leading_compiler

FIGURES = (
    distributions,
    stages,
    operation_speedups,
    effect_sizes,
    polynomial_operations,
    end_to_end_speedups,
    beside_published,
)

REPORT = ReportParts(
    figures=list(map(of_leading_compiler, FIGURES)),
    tables=[readable_tables],
    sections=[of_leading_compiler(sections.comparisons), of_leading_compiler(sections.costs)],
    noted_schemes=published_schemes,
)
