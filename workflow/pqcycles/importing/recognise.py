"""Recognises a file's format from its content, and reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pqcycles.importing.entries import Format, Found, Unreadable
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
from pqcycles.importing.tables.grid import Grid, is_workbook, workbook_grids
from pqcycles.util.errors import BadInput
from pqcycles.util.text import decode

# Add new formats last: a stored file that fits several is read as the first.
FORMATS = (
    *(LIBOQS, PQ_CRYSTALS, MLKEM_NATIVE, SUPERCOP, OPENSSL, GOOGLE_BENCHMARK, PQM4, MLDSA_NATIVE),
    *(GOOGLE_BENCHMARK_CONSOLE, GO_TESTING, CRITERION, BSSL, WOLFSSL, GITHUB_ACTION),
)
_TERMINAL_COLOUR = re.compile(rb"\x1b\0?\[[0-9;\0]{0,40}[mK]\0?")  # the zeros are those of UTF-16
_BINARY_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it with gunzip",
    b"%PDF": "a PDF. Copy its table into a CSV file",
}


@dataclass(frozen=True)
class Original:
    name: str  # for messages
    content: bytes
    options: Mapping[str, str]
    stored: bool = False  # it is already part of a run, which must open even if it is doubtful


@dataclass(frozen=True)
class Reading:
    name: str
    options: Mapping[str, str]
    format: Format | None  # None for a plain table
    found: Found


def read(original: Original) -> Reading:
    try:
        tool, found = _read(original)
    except (Unreadable, UnicodeError) as error:
        place = error.place if isinstance(error, Unreadable) else ""
        if not original.stored:
            raise BadInput(f"{original.name}{f', {place}' * bool(place)}: {error}") from None
        warning = f"it is left out, as it would be misread. {f'{place}: ' * bool(place)}{error}"
        tool, found = None, Found(warnings=[warning])
    found.stored = original.stored
    if not found.entries and not original.stored:
        what = f"{tool.name}'s output" if tool else "a table"
        raise BadInput(
            f"{original.name}: it looks like {what}, but holds no result. "
            + "".join(f"{text[0].upper()}{text[1:]} " for text in found.warnings)
            + "Check that the file is complete."
        )
    return Reading(original.name, original.options, tool, found)


def _tools(text: str) -> list[Format]:
    return [tool for tool in FORMATS if re.search(rf"(?m)^[ \t]*+(?:{tool.pattern})", text)]


def _read(original: Original) -> tuple[Format | None, Found]:
    content = original.content
    if is_workbook(content):
        grids = workbook_grids(content)
        lines = [line for grid in grids.values() for line in grid.lines]
        if PQM4 in _tools("\n".join(",".join(map(str, line.cells)) for line in lines)):
            return PQM4, read_grid(lines)
        return None, _read_tables(grids, original)
    for magic, what in _BINARY_FORMATS.items():
        if content.startswith(magic):
            raise Unreadable(f"it is {what}.")
    text = decode(_TERMINAL_COLOUR.sub(b"", content))
    tools = _tools(text)
    if not tools:
        return None, _read_tables({"": text_grid(text)}, original)
    names = list(dict.fromkeys(tool.name for tool in tools))
    if len(names) > 1 and not original.stored:
        raise Unreadable(
            f"it holds the output of {' and '.join(names)}. Give each a file of its own."
        )
    return tools[0], tools[0].read(text)


def _read_tables(grids: Mapping[str, Grid], original: Original) -> Found:
    found = Found(stored=original.stored)
    if not read_tables(grids, original.options, found):
        tools = ", ".join(dict.fromkeys(tool.name for tool in FORMATS))
        raise Unreadable(
            f"not the output of {tools}, nor a table with a heading such as "
            "`scheme,operation,median`. Add the heading, or save the output unedited."
        )
    return found
