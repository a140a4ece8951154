"""A build's machine code, its functions, and the source line of each instruction."""

import posixpath
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from pqcycles.features.instructions.stored import OUTSIDE

Place = tuple[str, int]  # a source file and a line


@dataclass(frozen=True)
class Code:
    text: bytes
    offset: int  # of the text, from where the build is loaded
    starts: list[int]  # of its functions, in order
    names: list[str]

    def function_at(self, offset: int) -> tuple[int, str]:
        """Its start and name. All that is not the build's own code is one function."""
        index = bisect_right(self.starts, offset) - 1
        if index < 0 or offset >= self.offset + len(self.text):
            return -1, OUTSIDE
        return self.starts[index], self.names[index]


def read_code(binary: Path) -> Code:
    with binary.open("rb") as file:
        elf: Any = ELFFile(file)
        number = elf.get_section_index(".text")
        text, table = elf.get_section(number), elf.get_section_by_name(".symtab")
        names = {text["sh_addr"]: "(no name)"}
        # Assembly often gives its functions no type, so labels count too. $x marks Arm code.
        for symbol in table.iter_symbols() if table else ():
            if symbol["st_shndx"] == number and not symbol.name.startswith(("$", ".")):
                names[symbol["st_value"]] = symbol.name or names.get(symbol["st_value"], "")
        starts = sorted(names)
        return Code(text.data(), text["sh_addr"], starts, [names[start] for start in starts])


def source_places(binary: Path, offsets: Iterable[int]) -> dict[int, Place]:
    """From line tables of DWARF 4, which name files as the compiler was given them."""
    wanted, places = sorted(offsets), {}
    with binary.open("rb") as file:
        elf: Any = ELFFile(file)
        dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False)
        for unit in dwarf.iter_CUs():
            program, row = dwarf.line_program_for_CU(unit), None
            states = (entry.state for entry in program.get_entries()) if program else ()
            for state in filter(None, states):
                if row and row.line:
                    first, end = (bisect_right(wanted, s.address - 1) for s in (row, state))
                    for offset in wanted[first:end]:
                        places[offset] = _file_name(program.header, row.file), row.line
                row = None if state.end_sequence else state
    return places


def _file_name(header: Any, number: int) -> str:
    first = int(header["version"] < 5)
    entry = header["file_entry"][number - first]
    folder = header["include_directory"][entry.dir_index - first] if entry.dir_index else b""
    return posixpath.normpath(posixpath.join(folder, entry.name).decode(errors="replace"))
