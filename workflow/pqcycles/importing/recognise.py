"""Recognises a file's format from its content, and reads it."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pqcycles.importing.entries import (
    MAX_ENTRIES,
    Format,
    Found,
    Unreadable,
    numbered_lines,
    quoted,
)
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
from pqcycles.importing.rows import Rows, completed
from pqcycles.importing.tables.delimited import text_grid
from pqcycles.importing.tables.document import read_tables
from pqcycles.importing.tables.grid import is_workbook, workbook_grids
from pqcycles.importing.tables.headings import column_meanings
from pqcycles.model.names import folded
from pqcycles.util.errors import BadInput
from pqcycles.util.numbers import listed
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
    stored: bool = False  # it is already part of a run
    rows: Rows | None = None  # what was read from it


def read(originals: Sequence[Original]) -> list[Original]:
    """Returns them with their rows. A file that has rows is never read again."""
    readings: dict[int, tuple[Found, Format | None]] = {}
    for at, own in ((at, own) for at, own in enumerate(originals) if not own.rows):
        found = Found(Path(own.name).name, own.options, own.stored)
        readings[at] = found, None
        with _refusing(own, found):
            readings[at] = found, _read(own.content, found)
    entries = [entry for own in originals if own.rows for entry in own.rows.entries]
    entries += [entry for found, _ in readings.values() for entry in found.entries]
    if len(entries) > MAX_ENTRIES:
        raise BadInput(f"the files hold more than the limit of {MAX_ENTRIES:,} results.")
    result = list(originals)
    for at, (found, tool) in readings.items():
        with _refusing(result[at], found):
            result[at] = replace(result[at], rows=completed(found, tool, entries))
        if not result[at].rows:
            result[at] = replace(result[at], rows=Rows(warnings=found.warnings))
    new = [(originals[at], found) for at, (found, _) in readings.items() if not found.stored]
    for own, found in new:
        with _refusing(own, found):
            _require_consistent(found, [other for _, other in new])
    return result


@contextmanager
def _refusing(original: Original, found: Found) -> Iterator[None]:
    try:
        yield
    except (Unreadable, UnicodeError) as caught:
        error = caught if isinstance(caught, Unreadable) else Unreadable(str(caught))
        where = ", ".join(filter(None, [original.name, error.place]))
        if original.stored:
            found.entries = []
            found.warnings.append(f"it is left out, as it would be misread. {where}: {error}")
            return
        if error.option and found.advice and error.option != found.advice.option:
            error = found.advised(str(error))
        options = {k: v for k, v in original.options.items() if f"--{k} " not in f"{error.option} "}
        command = f"pqcycles import {shlex.quote(original.name)} {as_typed(options)}".rstrip()
        complete = f"\n  {command} {error.option}" if error.option else ""
        raise BadInput(f"{where}: {error}{complete}") from None


def as_typed(options: Mapping[str, str]) -> str:
    pairs = ([f"--{key}", *([] if key == "transpose" else [own])] for key, own in options.items())
    return shlex.join(word for pair in pairs for word in pair)


def _require_consistent(found: Found, all_files: Sequence[Found]) -> None:
    """An option that is given for several files contradicts none, if one of them needs it."""
    for option, stated in found.stated.items():
        given = found.options.get(option, "")
        is_needed = any(
            f.options.get(option) == given and "" in f.stated.get(option, [""]) for f in all_files
        )
        # A compiler's name may be given without its version.
        said = {
            folded(own)
            for value in stated
            for own in (value, value.partition("-")[0] if option == "compiler" else value)
        }
        if given and stated and not is_needed and not said >= set(map(folded, given.split(","))):
            raise Unreadable(
                f"it states {quoted(stated)}, which --{option} {given} contradicts. Leave the "
                "option out, or give it as '' for this file."
            )


def _tools(text: str) -> list[Format]:
    return [tool for tool in FORMATS if re.search(rf"(?m)^[ \t]*+(?:{tool.pattern})", text)]


def _read(content: bytes, found: Found) -> Format | None:
    """Returns the tool that wrote it, or None for a plain table."""
    columns = column_meanings(found.options.get("columns", ""))
    is_table = bool(columns) or "transpose" in found.options
    if is_workbook(content):
        grids = workbook_grids(content, columns)
        lines = [line for grid in grids.values() for line in grid.lines]
        text = "\n".join(",".join(map(str, line.cells)) for line in lines)
        tool = PQM4 if not is_table and PQM4 in _tools(text) else None
        read_grid(lines, found) if tool else read_tables(grids, found)
    else:
        for magic, what in _BINARY_FORMATS.items():
            if content.startswith(magic):
                raise Unreadable(f"it is {what}.")
        text = decode(_TERMINAL_COLOUR.sub(b"", content))
        tools = [] if is_table else _tools(text)
        if len(names := {own.name: own for own in tools}) > 1 and not found.stored:
            raise Unreadable(
                f"it holds the output of {listed(names)}. Give each a file of its own."
            )
        if tool := next(iter(tools), None):
            lines_of_text = numbered_lines(text)
            found.measured += [
                at for at, own in lines_of_text if tool.measurement.search(own[:2000])
            ]
            tool.read(text, found)
        else:
            read_tables({"": text_grid(text, columns)}, found)
    if found.entries:
        return tool
    if tool or found.advice:
        what = f"{tool.name}'s output" if tool else "a table"
        raise found.advised(
            f"it looks like {what}, but holds no result. Check that it is complete."
        )
    raise Unreadable(
        "it has no table with a heading such as `scheme,operation,median`, and is not the output "
        f"of {listed((own.name for own in FORMATS), 20)}. Add the heading, or save it unedited."
    )
