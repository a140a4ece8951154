"""Writes all that is derived from a run's raw samples."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from pqcycles.features.diagnostics.report.figure import diagnostics
from pqcycles.features.speedup.report import sections as results
from pqcycles.features.speedup.report.distribution_figure import distributions
from pqcycles.features.speedup.report.effect_figure import effect_sizes
from pqcycles.features.speedup.report.polynomial_figure import polynomial_operations
from pqcycles.features.speedup.report.published_figure import beside_published
from pqcycles.features.speedup.report.speedup_figure import end_to_end_speedups, operation_speedups
from pqcycles.features.speedup.report.stage_figure import stages
from pqcycles.features.speedup.report.tables import readable_tables
from pqcycles.features.survey.report import SURVEY
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.model.runfolder.freshness import mark_reported
from pqcycles.model.runfolder.provenance import record_provenance
from pqcycles.report.cells import csv_bytes
from pqcycles.report.document import Block, Section, Table
from pqcycles.report.drawing import Drawer, draw_all
from pqcycles.report.full_tables import whole_tables
from pqcycles.report.leading_compiler import leading_compiler
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.naming import Naming, in_chosen_order
from pqcycles.report.page import page_html
from pqcycles.report.paper import paper_pdf
from pqcycles.report.platform import platform
from pqcycles.report.plot import Plot
from pqcycles.report.provenance import records
from pqcycles.report.view import MOST_CASES, View, view_of
from pqcycles.results.analyse import Analysis, analyse
from pqcycles.results.facts import facts
from pqcycles.results.report_topics import TOPICS
from pqcycles.util.files import write_atomically

FIGURES = (
    distributions,
    stages,
    operation_speedups,
    effect_sizes,
    polynomial_operations,
    end_to_end_speedups,
    beside_published,
    diagnostics,
)


def drawers(view: View) -> list[Drawer]:
    shown = leading_compiler(view)
    of_topics = (draw for topic in (SURVEY, *TOPICS) for draw in topic.figures)
    return [
        *(partial(draw, shown) for draw in FIGURES),
        *(partial(draw, view.analysis) for draw in of_topics),
    ]


def plots(view: View) -> Iterator[Plot]:
    """Needs style.styled()."""
    return (plot for drawer in drawers(view) for plot in drawer())


def _tables(view: View) -> Iterator[Table]:
    yield from readable_tables(view)
    for topic in (SURVEY, *TOPICS):
        yield from topic.readable_tables(view.analysis)


def sections(view: View) -> list[Section]:
    surveyed = SURVEY.paper_sections(view.analysis)
    first, others = (
        [s for topic in TOPICS if topic.leads == leads for s in topic.paper_sections(view.analysis)]
        for leads in (True, False)
    )
    shown = leading_compiler(view)
    own = [*results.comparisons(shown), *results.costs(shown)]
    many = len(view.analysis.run.schemes) > MOST_CASES
    return [*first, *(surveyed + own if many else own + surveyed), *others, *results.trust(view)]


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
