"""Writes everything that is derived from a run's raw samples."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_written, write_files
from pqcycles.report.cells import csv_bytes
from pqcycles.report.citations import Bibliography
from pqcycles.report.document import Block, Picture, Section, Table, edited, edited_section
from pqcycles.report.drawing import Drawer, draw_all
from pqcycles.report.frames import table_of
from pqcycles.report.full_tables import full_tables
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.naming import in_chosen_order, naming_of
from pqcycles.report.paper import encoded
from pqcycles.report.platform import platform
from pqcycles.report.plot import Plot
from pqcycles.report.provenance import records
from pqcycles.report.setting import Setting
from pqcycles.report.sharing import in_two_processes
from pqcycles.report.unlike_checks import UnlikeChecks
from pqcycles.report.unverified import Unverified
from pqcycles.report.view import View, view_of
from pqcycles.results.analyse import analyse
from pqcycles.results.facts import back_matter, front_matter
from pqcycles.results.outline import outline
from pqcycles.results.paper import Document, Pictures, paper_files, pictures_file, write_paper


def drawers(view: View) -> list[Drawer]:
    return [partial(draw, view.analysis) for parts in registry.reports() for draw in parts.figures]


def plots(view: View) -> Iterator[Plot]:
    """Needs style.styled()."""
    return (plot for drawer in drawers(view) for plot in drawer())


def _tables(view: View) -> Iterator[Table]:
    return (table for parts in registry.reports() for table in parts.readable_tables(view.analysis))


def _table_finisher(view: View) -> Callable[[Table], Table]:
    naming, setting = naming_of(view.analysis.run), Setting(view)
    unverified = Unverified(each_row(view.analysis.tables["builds"]))
    checks = UnlikeChecks(view.analysis.run, each_row(table_of(view.analysis, "optional_checks")))
    return lambda table: naming.table(setting.table(unverified.table(checks.table(table))))


def paper_text(view: View) -> tuple[dict[str, Any], list[Section], list[Block]]:
    """The facts, the sections and the platform, with labels and numbered citations."""
    naming, bibliography = naming_of(view.analysis.run), Bibliography()
    finish, sections = _table_finisher(view), outline(view)

    def edit(text: str) -> str:
        return naming.sentence(bibliography.numbered(text))

    facts = front_matter(view, sections, edit)
    written = [edited_section(own, edit, finish) for own in sections if own.part != "appendix"]
    about = [edited(block, edit, finish) for block in platform(view)]
    facts |= back_matter(view, sections, edit)
    written += [edited_section(own, edit, finish) for own in sections if own.part == "appendix"]
    facts |= {"platform": encoded(about, {}), "references": bibliography.references}
    return facts, written, about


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
    facts, written, about = paper_text(view)
    readable = map(_table_finisher(view), _tables(view))
    arranged = _by_name(readable, *(section.blocks for section in written), about)
    for table in arranged:
        files |= table_files(table)
    # These mirror the CSV files, so they have only the labels that the author chose.
    naming, unverified = (
        naming_of(run, defaults=False),
        Unverified(each_row(analysis.tables["builds"])),
    )
    unabridged = [naming.table(unverified.table(table)) for table in full_tables(analysis.tables)]
    settings = {"schemes": len(run.schemes)}
    settings |= {} if run.imports else {"jobs": run.study.jobs, "seed": run.method.seed}
    files |= data_files(analysis.tables, unabridged, settings | run.method.counts)

    return files, Document(facts, written, arranged, unabridged, [*about, *records(analysis)])


def _draw(analysis: Analysis) -> tuple[dict[str, bytes], dict[str, Picture]]:
    analysis = in_chosen_order(analysis)
    view = view_of(analysis)
    return draw_all(drawers(view), analysis.run, Setting(view))


def report_files(analysis: Analysis) -> dict[str, bytes]:
    tables, document = tables_and_document(analysis)
    figures, pictures = _draw(analysis)
    return tables | figures | paper_files(document, pictures)


def write_tables(folder: RunFolder, analysis: Analysis) -> Document:
    files, document = tables_and_document(analysis)
    mark_written(folder, "tables", write_files(folder, files))
    return document


def write_figures(folder: RunFolder, analysis: Analysis) -> None:
    _store_figures(folder, *_draw(analysis))


def _store_figures(
    folder: RunFolder, files: dict[str, bytes], pictures: dict[str, Picture]
) -> None:
    Pictures(by_name=pictures).save(pictures_file(folder))
    mark_written(folder, "figures", write_files(folder, files))


def write_report(folder: RunFolder) -> Analysis:
    analysis = analyse(folder)
    tasks: list[Callable[[], Any]] = [
        partial(make, analysis) for make in (tables_and_document, _draw)
    ]
    (tables, document), (figures, pictures) = in_two_processes(tasks)
    mark_written(folder, "tables", write_files(folder, tables))
    _store_figures(folder, figures, pictures)
    write_paper(folder, document)
    return analysis
