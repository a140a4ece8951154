"""Every file of a comparison's folder."""

from pqcycles.analysis.columns import COLUMNS as RUN_COLUMNS
from pqcycles.analysis.columns import Columns
from pqcycles.exchange.compare.columns import COLUMNS
from pqcycles.exchange.compare.report.figure import ratio_plots
from pqcycles.exchange.compare.report.summary import pull_request
from pqcycles.exchange.compare.report.tables import across_table, ratio_table
from pqcycles.exchange.compare.result import Compared
from pqcycles.report import style
from pqcycles.report.cells import csv_bytes
from pqcycles.report.full_tables import full_tables
from pqcycles.report.markup import data_files, table_files
from pqcycles.report.plot import plot_files
from pqcycles.wording.labels import labelled


def comparison_files(result: Compared) -> dict[str, bytes]:
    files = {f"tables/{name}.csv": csv_bytes(table) for name, table in result.tables.items()}
    files["comparison.md"] = pull_request(result).encode()
    if result.tables["ratios"].empty:
        return files
    files |= table_files(across_table(result.tables["comparison"]))
    files |= table_files(ratio_table(result.tables["ratios"]))
    columns = Columns(RUN_COLUMNS | COLUMNS)
    with labelled({}):  # these mirror the CSV files
        files |= data_files(result.tables, columns, full_tables(result.tables, columns), {})
    with style.styled():
        for plot in ratio_plots(result):
            files |= plot_files(plot)
    return files
