"""pqm4's benchmarks.csv and benchmarks.md."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pqcycles.importing.entries import Entry, Format, Found, Unreadable
from pqcycles.importing.tables.delimited import text_grid
from pqcycles.importing.tables.grid import Line, is_number
from pqcycles.importing.tables.numerals import whole_number

_HEADING = re.compile(r"(?i)(.+?) \[(cycles|bytes)\](?: \((mean)\))?")
_EXECUTIONS = re.compile(r"(.*?) ?\((\d{1,9}) executions\)")
_SECTIONS = (".text", ".data", ".bss")


def _entries(headings: list[str], line: Line) -> Iterator[Entry]:
    cells = dict(zip(headings, map(str, line.cells), strict=False))
    scheme, variant = map(str, line.cells[:2])
    counted = _EXECUTIONS.fullmatch(scheme)
    build = Entry("summary", line.place, {}, counted[1] if counted else scheme, variant=variant)
    sections, stacks = {}, []
    for heading in filter(None, map(_HEADING.fullmatch, headings)):
        name, text = heading[1], cells.get(heading[0], "")
        # Its Markdown has the mean, the minimum and the maximum in one cell.
        text = text.removeprefix("AVG:").partition("<")[0].strip()
        number = whole_number(text, line.place)
        if heading[2] == "cycles":
            values = {"mean": number} | ({"samples": float(counted[2])} if counted else {})
            yield replace(build, operation=name, unit="cycles", values=values)
        elif name in (*_SECTIONS, "Total"):
            sections[name] = number
        else:
            stacks.append(number)
            yield replace(build, subject="memory", operation=name, values={"stack_bytes": number})
    if stacks:
        yield replace(build, subject="sizes", values={"stack_bytes": max(stacks)})
    if all(name in sections for name in _SECTIONS):
        values = {
            "code_bytes": sections[".text"],
            "static_bytes": sections[".data"] + sections[".bss"],
        }
        yield replace(build, subject="sizes", values=values)


def read_grid(lines: list[Line], found: Found) -> None:
    found.measured += [line.place for line in lines if any(map(is_number, line.cells))]
    headings: list[str] = []
    for line in lines:
        if str(line.cells[0]).lower() == "scheme":
            headings = list(map(str, line.cells))
            if odd := [
                h for h in headings[2:] if h and not re.search(r"(?i)\[(cycles|bytes|%)]", h)
            ]:
                found.warnings.append(f"{line.place}: the column `{odd[0][:60]}` is left out.")
        elif headings and any(line.cells[1:3]):
            if any(line.cells[len(headings) :]):
                raise Unreadable("this row has more cells than its heading.", line.place)
            for entry in _entries(headings, line):
                found.add(entry)


PQM4 = Format(
    "pqm4",
    "the mean core cycles of a few calls on a Cortex-M4, the stack that each call used, and the "
    "size of the code",
    r"(?i:.{0,4}scheme.{1,6}implementation.{1,6}(key generation|\.text) \[(cycles|bytes)\])",
    lambda text, found: read_grid(text_grid(text, {}).lines, found),
    baselines=["ref", "clean"],
)
