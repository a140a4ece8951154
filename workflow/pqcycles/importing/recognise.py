"""Recognises from its content which tool wrote a file, and reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pqcycles.importing.entries import Format, Found, Unreadable
from pqcycles.importing.formats.google_benchmark import GOOGLE_BENCHMARK
from pqcycles.importing.formats.liboqs import LIBOQS
from pqcycles.importing.formats.mlkem_native import MLKEM_NATIVE
from pqcycles.importing.formats.openssl import OPENSSL
from pqcycles.importing.formats.pq_crystals import PQ_CRYSTALS
from pqcycles.importing.formats.pqm4 import PQM4, read_grid
from pqcycles.importing.formats.supercop import SUPERCOP
from pqcycles.importing.grid import Grid, is_workbook, text_grid, workbook_grids
from pqcycles.importing.headings import find_heading
from pqcycles.importing.table import read_table
from pqcycles.util.errors import BadInput
from pqcycles.util.text import decode

FORMATS = (LIBOQS, PQ_CRYSTALS, MLKEM_NATIVE, SUPERCOP, OPENSSL, GOOGLE_BENCHMARK, PQM4)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[mK]")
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


@dataclass(frozen=True)
class Reading:
    name: str
    options: Mapping[str, str]
    format: Format | None  # None for a plain table
    found: Found


def read(original: Original) -> Reading:
    try:
        tool, found = _read(original.content, original.options)
    except UnicodeError as error:
        raise BadInput(f"{original.name}: {error}") from None
    except Unreadable as error:
        place = f", {error.place}" * bool(error.place)
        raise BadInput(f"{original.name}{place}: {error}") from None
    if not found.entries:
        what = f"{tool.name}'s output" if tool else "a table"
        raise BadInput(
            f"{original.name}: it looks like {what}, but holds no result. "
            + "".join(f"{text[0].upper()}{text[1:]} " for text in found.warnings)
            + "Check that the file is complete."
        )
    return Reading(original.name, original.options, tool, found)


def _tools(text: str) -> list[Format]:
    return [tool for tool in FORMATS if re.search(rf"(?m)^[ \t]*+(?:{tool.pattern})", text)]


def _read(content: bytes, options: Mapping[str, str]) -> tuple[Format | None, Found]:
    if is_workbook(content):
        grids = workbook_grids(content)
        lines = [line for grid in grids.values() for line in grid.lines]
        if PQM4 in _tools("\n".join(",".join(map(str, line.cells)) for line in lines)):
            return PQM4, read_grid(lines)
        return None, _read_tables(grids, options)
    for magic, what in _BINARY_FORMATS.items():
        if content.startswith(magic):
            raise Unreadable(f"it is {what}.")
    text = _TERMINAL_COLOUR.sub("", decode(content))
    match _tools(text):
        case []:
            return None, _read_tables({"": text_grid(text)}, options)
        case [tool]:
            return tool, tool.read(text)
        case tools:
            names = " and ".join(tool.name for tool in tools)
            raise Unreadable(f"it holds the output of {names}. Give each a file of its own.")


def _read_tables(grids: Mapping[str, Grid], options: Mapping[str, str]) -> Found:
    found = Found()
    headings = {name: find_heading(grid) for name, grid in grids.items()}
    if all(heading is None for heading in headings.values()):
        raise Unreadable(
            f"not the output of {', '.join(tool.name for tool in FORMATS)}, nor a table with a "
            "heading such as `scheme,operation,median`. Add the heading, or save the output unedited."
        )
    for name, heading in headings.items():
        if heading is not None:
            read_table(grids[name], heading, options, found)
        elif grids[name].lines:
            found.notes.append(f"the sheet {name} has no table of results, and is left out.")
    return found
