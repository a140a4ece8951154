"""Writes everything that is derived from a run's raw samples."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_written, write_files
from pqcycles.report.cells import csv_bytes
from pqcycles.report.document import Block, Picture, Section, Table
from pqcycles.report.drawing import Drawer, draw_all
from pqcycles.report.full_tables import full_tables
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.naming import Naming, in_chosen_order
from pqcycles.report.platform import platform
from pqcycles.report.plot import Plot
from pqcycles.report.provenance import records
from pqcycles.report.unverified import Unverified
from pqcycles.report.view import View, view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.facts import facts
from pqcycles.results.paper import Document, Pictures, paper_files, pictures_file, write_paper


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
    """Keeps the first table of each name, since the paper's may be only an excerpt of it."""
    tables: dict[str, Table] = {}
    for block in chain(*sources):
        if isinstance(block, Table):
            tables.setdefault(block.name, block)
    return list(tables.values())


def tables_and_document(analysis: Analysis) -> tuple[dict[str, bytes], Document]:
    files = {f"tables/{name}.csv": csv_bytes(table) for name, table in analysis.tables.items()}
    analysis = in_chosen_order(analysis)
    run, view = analysis.run, view_of(analysis)
    naming = Naming((scheme.name for scheme in run.schemes), run.appearance.labels)
    unverified = Unverified(each_row(analysis.tables["builds"]))
    written = [naming.section(unverified.section(section)) for section in sections(view)]
    about = [naming.block(block) for block in platform(view)]
    readable = map(unverified.table, _tables(view))
    arranged = _by_name(map(naming.table, readable), *(s.blocks for s in written), about)
    for table in arranged:
        files |= table_files(table)
    unabridged = [naming.table(unverified.table(table)) for table in full_tables(analysis.tables)]
    settings = {"schemes": len(run.schemes)}
    settings |= {} if run.imports else {"jobs": run.study.jobs, "seed": run.method.seed}
    files |= data_files(analysis.tables, unabridged, settings | run.method.counts)

    told, provenance = naming.facts(facts(view)), [*about, *records(analysis)]
    return files, Document(told, written, arranged, unabridged, provenance)


def _draw(analysis: Analysis) -> tuple[dict[str, bytes], dict[str, Picture]]:
    analysis = in_chosen_order(analysis)
    return draw_all(drawers(view_of(analysis)), analysis.run)


def report_files(analysis: Analysis) -> dict[str, bytes]:
    tables, document = tables_and_document(analysis)
    figures, pictures = _draw(analysis)
    return tables | figures | paper_files(document, pictures)


def write_tables(folder: RunFolder, analysis: Analysis) -> Document:
    files, document = tables_and_document(analysis)
    mark_written(folder, "tables", write_files(folder, files))
    return document


def write_figures(folder: RunFolder, analysis: Analysis) -> None:
    files, pictures = _draw(analysis)
    Pictures(by_name=pictures).save(pictures_file(folder))
    mark_written(folder, "figures", write_files(folder, files))


def write_report(folder: RunFolder) -> Analysis:
    analysis = analyse(folder)
    document = write_tables(folder, analysis)
    write_figures(folder, analysis)
    write_paper(folder, document)
    return analysis
