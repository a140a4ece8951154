"""Writes all that is derived from a run's raw samples."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from pqcycles.analysis.result import Analysis
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_reported
from pqcycles.model.runfolder.provenance import record_provenance
from pqcycles.report.cells import csv_bytes
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.drawing import Drawer, draw_all
from pqcycles.report.full_tables import whole_tables
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.naming import Naming, in_chosen_order
from pqcycles.report.page import page_html
from pqcycles.report.paper import paper_pdf
from pqcycles.report.platform import platform
from pqcycles.report.plot import Plot
from pqcycles.report.provenance import records
from pqcycles.report.view import View, view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.facts import facts
from pqcycles.util.files import write_atomically


def drawers(view: View) -> list[Drawer]:
    return [partial(draw, view.analysis) for parts in registry.reports() for draw in parts.figures]


def plots(view: View) -> Iterator[Plot]:
    """Needs style.styled()."""
    return (plot for drawer in drawers(view) for plot in drawer())


def _tables(view: View) -> Iterator[Table]:
    return (table for parts in registry.reports() for table in parts.readable_tables(view.analysis))


def sections(view: View) -> list[Section]:
    ordered = sorted(registry.reports(), key=lambda parts: -parts.prominence(view.analysis))
    return [section for parts in ordered for section in parts.paper_sections(view.analysis)]


def _by_name(*sources: Iterable[Block]) -> list[Table]:
    """Of tables with one name the first serves, as the paper's is at most an excerpt of it."""
    tables: dict[str, Table] = {}
    for block in chain(*sources):
        if isinstance(block, Table):
            tables.setdefault(block.name, block)
    return list(tables.values())


def report_files(analysis: Analysis) -> dict[str, bytes]:
    files = {f"tables/{name}.csv": csv_bytes(table) for name, table in analysis.tables.items()}
    analysis = in_chosen_order(analysis)
    run, view = analysis.run, view_of(analysis)
    naming = Naming((scheme.name for scheme in run.schemes), run.appearance.labels)
    written = [naming.section(section) for section in sections(view)]
    about = [naming.block(block) for block in platform(view)]
    arranged = _by_name(map(naming.table, _tables(view)), *(s.blocks for s in written), about)
    for table in arranged:
        files |= table_files(table)
    wholes = [naming.table(table) for table in whole_tables(analysis.tables)]
    settings = {"schemes": len(run.schemes)}
    settings |= {} if run.imports else {"jobs": run.study.jobs, "seed": run.method.seed}
    files |= data_files(analysis.tables, wholes, settings | run.method.counts)

    figures, pictures = draw_all(drawers(view), run)
    told, provenance = naming.facts(facts(view)), [*about, *records(analysis)]
    files["paper.pdf"] = paper_pdf(told, written, pictures)
    files["report.html"] = page_html(told, written, pictures, arranged, wholes, provenance)
    return files | figures


def write_report(folder: RunFolder) -> Analysis:
    analysis = analyse(folder)
    files = report_files(analysis)
    for name, content in files.items():
        write_atomically(folder.path / name, content)
    record_provenance(folder, files)
    mark_reported(folder, list(files))
    return analysis
