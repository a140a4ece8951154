"""Makes every table of a run, from its raw samples or from the files that it imported."""

from dataclasses import replace

from pqcycles.analysis.factors import factor_table
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features import registry
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.imported import read_imported
from pqcycles.results.measured import read_measured
from pqcycles.results.standings import with_current_standings
from pqcycles.util.record import records_of
from pqcycles.wording.notices import Notice


def analyse(folder: RunFolder) -> Analysis:
    stored = with_current_standings(folder.record())
    source = (read_measured if stored.protocol.has_samples else read_imported)(folder, stored)
    run, tables = source.context.run, dict(source.context.tables)
    tables["factors"] = factor_table(run, tables["speedups"])
    notices: list[Notice] = []
    for derive, readable in registry.tables(tables):
        with records_of(folder.raw):  # what a pass has stored is read only by its feature
            derived = derive(replace(source.context, tables=readable))
        tables |= derived.tables
        notices += derived.notices
    columns = registry.columns()
    for name, rows in source.appended.items():
        earlier = each_row(tables[name]) if name in tables else []
        tables[name] = columns.table(name, [*earlier, *each_row(rows)])
    notices = source.notices(notices)
    worded = [(notice.level, notice.topic, notice.worded().text()) for notice in notices]
    tables["notices"] = columns.table("notices", worded)
    samples = source.distributions, source.timeline
    builds = dict(source.context.builds)
    return Analysis(run, builds, source.machines, tables, *samples, columns, notices)
