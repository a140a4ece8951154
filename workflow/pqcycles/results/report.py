"""Writes everything that is derived from a run's raw samples."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_written, write_files
from pqcycles.report import imported, platform, provenance
from pqcycles.report.cells import csv_bytes
from pqcycles.report.document import Block, Picture, Section, Table
from pqcycles.report.drawing import Drawer, draw_all
from pqcycles.report.full_tables import full_tables
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.naming import chosen_labels, in_chosen_order, labels_of
from pqcycles.report.sharing import in_two_processes
from pqcycles.report.terminal import OVERVIEW, Overview
from pqcycles.report.unlike_checks import UnlikeChecks
from pqcycles.report.unverified import Unverified
from pqcycles.report.view import View, view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.facts import abstract, introduction, other_facts
from pqcycles.results.outline import outline
from pqcycles.results.paper import Document, Pictures, pictures_file, write_paper
from pqcycles.wording.citations import bibliography
from pqcycles.wording.labels import labelled


def drawers(view: View) -> list[Drawer]:
    return [partial(draw, own) for parts, own in registry.reports(view) for draw in parts.figures]


def _table_marker(view: View) -> Callable[[Table], Table]:
    unverified = Unverified(each_row(view.tables["builds"]))
    checks = UnlikeChecks(view.run, each_row(view.table("optional_checks")))
    return lambda table: unverified.table(checks.table(table))


def paper_text(view: View) -> tuple[dict[str, Any], list[Section], list[Block]]:
    """The facts, the sections, and where the numbers come from."""
    analysis, mark = view.analysis, _table_marker(view)
    with labelled(labels_of(analysis)), bibliography() as references:
        facts: dict[str, Any] = {"introduction": introduction(view)}
        sections = [
            replace(own, blocks=[mark(b) if isinstance(b, Table) else b for b in own.blocks])
            for own in outline(view)
        ]
        if analysis.run.protocol.has_samples:
            scope, about = platform.scope(view), platform.platform(view)
            records = provenance.records(analysis)
        else:
            scope, about = imported.scope(view), imported.origins(view)
            records = provenance.imported_files(analysis)
        facts |= abstract(view, sections, scope) | other_facts(view, sections)
    facts |= {"platform": about, "references": list(references)}
    return facts, sections, [*about, *records]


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
    run, tables, columns = analysis.run, analysis.tables, analysis.columns
    facts, sections, about = paper_text(view := view_of(analysis))
    with labelled(labels_of(analysis)):
        every = (make(own) for parts, own in registry.reports(view) for make in parts.tables)
        readable = map(_table_marker(view), chain.from_iterable(every))
        arranged = _by_name(readable, *(own.blocks for own in sections), facts["platform"])
    for table in arranged:
        files |= table_files(table, run.appearance.citations)
    # These mirror the CSV files, so they have only the labels that the author chose.
    with labelled(chosen_labels(run)):
        unverified = Unverified(each_row(tables["builds"]))
        unabridged = list(map(unverified.table, full_tables(tables, columns)))
    settings = {"schemes": len(run.schemes)}
    if run.protocol.has_samples:
        settings |= {"jobs": run.study.jobs, "seed": run.method.seed, **run.method.counts}
    files |= data_files(tables, columns, unabridged, settings)
    overview = Overview(answer=facts["answer"], notices=[own.worded() for own in analysis.notices])
    files[OVERVIEW] = overview.model_dump_json(indent=1).encode()
    return files, Document(facts, sections, arranged, unabridged, about)


def figures_and_pictures(analysis: Analysis) -> tuple[dict[str, bytes], dict[str, Picture]]:
    analysis = in_chosen_order(analysis)
    with labelled(labels_of(analysis)):
        return draw_all(drawers(view_of(analysis)), analysis.run.appearance)


def write_tables(folder: RunFolder, analysis: Analysis) -> Document:
    files, document = tables_and_document(analysis)
    mark_written(folder, "tables", write_files(folder, files))
    return document


def write_figures(folder: RunFolder, analysis: Analysis) -> None:
    _store_figures(folder, *figures_and_pictures(analysis))


def _store_figures(
    folder: RunFolder, files: dict[str, bytes], pictures: dict[str, Picture]
) -> None:
    Pictures(by_name=pictures).save(pictures_file(folder))
    mark_written(folder, "figures", write_files(folder, files))


def write_report(folder: RunFolder) -> Analysis:
    analysis = analyse(folder)
    tasks: list[Any] = [
        partial(make, analysis) for make in (tables_and_document, figures_and_pictures)
    ]
    (tables, document), (figures, pictures) = in_two_processes(tasks)
    mark_written(folder, "tables", write_files(folder, tables))
    _store_figures(folder, figures, pictures)
    write_paper(folder, document)
    return analysis
