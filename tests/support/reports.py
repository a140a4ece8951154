"""A report, or one feature's part of it, in memory."""

from pqcycles.report.view import view_of
from pqcycles.results.paper import paper_files
from pqcycles.results.report import figures_and_pictures, tables_and_document


def made(makers, analysis):
    """`makers` are a feature's figures, tables or sections."""
    view = view_of(analysis)
    return [part for make in makers for part in make(view)]


def report_files(analysis):
    tables, document = tables_and_document(analysis)
    figures, pictures = figures_and_pictures(analysis)
    return tables | figures | paper_files(document, pictures)
