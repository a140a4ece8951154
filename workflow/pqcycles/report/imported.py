"""What a report says of imported results: where they came from, and what only they have."""

from collections.abc import Mapping
from pathlib import PurePosixPath

import pandas as pd

from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows, records
from pqcycles.report.document import Block, Bullets, Column, Section, Table
from pqcycles.report.rows import rows_of
from pqcycles.util import numbers

NAMES = ("machine", "scheme", "operation", "variant", "compiler", "unit")
_COSTS = {"samples": "Samples", "q1": "Q1", "median": "Median", "q3": "Q3", "mean": "Mean"}
_MOST_ROWS = 80  # of a table in the paper


def given_table(
    name: str, caption: str, rows: pd.DataFrame, names: tuple[str, ...], values: Mapping[str, str]
) -> Table:
    """Only the names that differ between rows, and the values that some row has."""
    named = [key for key in names if key == "scheme" or rows[key].nunique() > 1]
    given = [key for key in values if rows[key].notna().any()]
    columns = [Column(key.capitalize()) for key in named] + [Column(values[k], True) for k in given]
    lines = [
        [str(row.get(key, "")) for key in named]
        + [numbers.count(row[key]) if key in row else numbers.NONE for key in given]
        for row in records(rows)
    ]
    return Table(name, caption, columns, lines)


def given_costs(rows: pd.DataFrame, where: str) -> Table:
    caption = (
        f"Cost of a call, in {' or '.join(dict.fromkeys(rows['unit']))}, on {where}. Lower is "
        "better. A statistic that a file does not give is left out."
    )
    return given_table("summary", caption, rows, NAMES, _COSTS)


def scope(analysis: Analysis) -> str:
    imports = analysis.tables["imports"]
    tools = ("a plain table" if tool == "table" else tool for tool in imports["tool"])
    return (
        f"This report arranges results on {numbers.listed(analysis.run.study.schemes)} that were "
        f"imported from {numbers.plural(len(imports), 'file')} ({numbers.listed(tools)})."
    )


def origins(analysis: Analysis) -> list[Block]:
    """In place of a platform and a method, neither of which was ours."""
    meanings = []
    for (tool, meaning), own in grouped_rows(
        rows_of(analysis, "imports"), "tool", "meaning"
    ).items():
        files = numbers.listed(PurePosixPath(row["file"]).name for row in own)
        said = f"{tool} gives {meaning}" if meaning else "a table does not say how it was measured"
        meanings.append(f"{files}: {said}.")
    return [
        "The numbers are those of the files below, which raw/ keeps unchanged. How far they would "
        "repeat is not known. A speedup is the baseline's cost over the variant's, always of one "
        "machine, unit and statistic.",
        Bullets(meanings),
    ]


def given_section(heading: str, table: Table) -> Section:
    """For imported figures that no other section shows, for want of costs to go with them."""
    long = f"The table is too long to print here: see tables/{table.name}.csv."
    return Section(heading, [table if len(table.rows) <= _MOST_ROWS else long])
