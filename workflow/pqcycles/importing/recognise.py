"""Recognises a file's format from its content, and reads it."""

import re

from pqcycles.importing.entries import Format, Found, NotUnderstood, Unreadable, numbered_lines
from pqcycles.importing.formats.bssl import BSSL
from pqcycles.importing.formats.criterion import CRITERION
from pqcycles.importing.formats.github_action import GITHUB_ACTION
from pqcycles.importing.formats.go_testing import GO_TESTING
from pqcycles.importing.formats.google_benchmark import GOOGLE_BENCHMARK, GOOGLE_BENCHMARK_CONSOLE
from pqcycles.importing.formats.liboqs import LIBOQS
from pqcycles.importing.formats.openssl import OPENSSL
from pqcycles.importing.formats.pq_code_package import MLDSA_NATIVE, MLKEM_NATIVE
from pqcycles.importing.formats.pq_crystals import PQ_CRYSTALS
from pqcycles.importing.formats.pqm4 import PQM4, read_grid
from pqcycles.importing.formats.supercop import SUPERCOP
from pqcycles.importing.formats.wolfssl import WOLFSSL
from pqcycles.importing.tables.delimited import text_grid
from pqcycles.importing.tables.document import read_tables
from pqcycles.importing.tables.grid import workbook_grids
from pqcycles.importing.tables.headings import column_meanings
from pqcycles.util.numbers import listed
from pqcycles.util.text import decode

# Add new formats last: a stored file that fits several is read as the first.
FORMATS = (
    *(LIBOQS, PQ_CRYSTALS, MLKEM_NATIVE, SUPERCOP, OPENSSL, GOOGLE_BENCHMARK, PQM4, MLDSA_NATIVE),
    *(GOOGLE_BENCHMARK_CONSOLE, GO_TESTING, CRITERION, BSSL, WOLFSSL, GITHUB_ACTION),
)
_TERMINAL_COLOUR = re.compile(rb"\x1b\0?\[[0-9;\0]{0,40}[mK]\0?")  # the zeros are those of UTF-16
_WORKBOOK = b"PK\x03\x04"
_BINARY_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it with gunzip",
    b"%PDF": "a PDF. Copy its table into a CSV file",
}


def _tools(text: str) -> list[Format]:
    return [tool for tool in FORMATS if re.search(rf"(?m)^[ \t]*+(?:{tool.pattern})", text)]


def read_content(content: bytes, found: Found) -> None:
    columns = column_meanings(found.options.get("columns", ""))
    is_table = bool(columns) or "transpose" in found.options
    if content.startswith(_WORKBOOK):
        grids = workbook_grids(content, columns)
        lines = [line for grid in grids.values() for line in grid.lines]
        if not is_table and PQM4 in _tools("\n".join(",".join(map(str, n.cells)) for n in lines)):
            found.tool = PQM4
            read_grid(lines, found)
        else:
            read_tables(grids, found)
    elif (tools := _tools(text := _text(content))) and not is_table:
        if len(names := dict.fromkeys(tool.name for tool in tools)) > 1 and not found.stored:
            raise Unreadable(f"it is from {listed(names)}. Give each a file of its own.")
        found.tool = tool = tools[0]
        found.measured += [
            at for at, n in numbered_lines(text) if tool.measurement.search(n[:2000])
        ]
        tool.read(text, found)
    else:
        read_tables({"": text_grid(text, columns)}, found)
    if found.entries:
        return
    if found.tool:
        raise Unreadable(
            f"this output of {found.tool.name} holds no result. Check that it is whole."
        )
    if found.advice:
        raise NotUnderstood("its table is not understood, or holds no result.")
    raise Unreadable(
        "it has no table with a heading such as `scheme,operation,median`, and is not the output "
        f"of {listed((own.name for own in FORMATS), 20)}. Add the heading, or save it unedited."
    )


def _text(content: bytes) -> str:
    for magic, what in _BINARY_FORMATS.items():
        if content.startswith(magic):
            raise Unreadable(f"it is {what}.")
    try:
        return decode(_TERMINAL_COLOUR.sub(b"", content))
    except UnicodeError as error:
        raise Unreadable(str(error)) from None
