"""Tables as Markdown, and the files of tables. Users' text is never read as markup."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pandas as pd

from pqcycles.analysis.columns import Columns
from pqcycles.report.document import Bold, Table, one_line
from pqcycles.report.latex import Citations, latex
from pqcycles.report.macros import macro_file


@lru_cache(maxsize=4096)
def markdown_text(text: str) -> str:
    # An underscore inside a word, and a bracket that no link follows, mean nothing.
    return re.sub(
        r"[\\`*<>|&~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]", r"\\\g<0>", one_line(text)
    )


def _cell(text: str) -> str:
    return f"**{markdown_text(text)}**" if isinstance(text, Bold) else markdown_text(text)


def _widths(lines: Sequence[Sequence[str]]) -> list[int]:
    return [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]


def markdown(table: Table) -> str:
    headings = [f"{column.group} {column.heading}" for column in table.columns]
    lines = [list(map(_cell, row)) for row in (headings, *table.rows)]
    shapes = list(zip(table.columns, _widths(lines), strict=True))
    lines.insert(1, ["-" * (width - 1) + "-:"[column.numeric] for column, width in shapes])
    body = [
        " | ".join(
            cell.rjust(width) if column.numeric else cell.ljust(width)
            for cell, (column, width) in zip(line, shapes, strict=True)
        )
        for line in lines
    ]
    return f"{markdown_text(table.caption)}\n\n" + "".join(f"| {line} |\n" for line in body)


def table_files(table: Table, citations: Citations | None = None) -> dict[str, bytes]:
    return {
        f"tables/{table.name}.md": markdown(table).encode(),
        f"tables/{table.name}.tex": latex(table, citations).encode(),
    }


def data_files(
    tables: Mapping[str, pd.DataFrame],
    columns: Columns,
    unabridged: Sequence[Table],
    settings: Mapping[str, int],
) -> dict[str, bytes]:
    """The CSV tables for an author's LaTeX: each table in full, and every number as a macro."""
    files = {f"tables/{table.name}.tex": latex(table).encode() for table in unabridged}
    return files | {"tables/numbers.tex": macro_file(tables, columns, settings)}
