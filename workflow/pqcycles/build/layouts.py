"""Links one build in several ways, so that the placement of its code can be averaged out.

The idea is that of Curtsinger and Berger's Stabilizer, applied when linking and not at run time.
"""

import random
import re
from collections.abc import Mapping
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

FLAGS = ["-ffunction-sections"]
_LINE_BYTES, _PAGE_BYTES = 64, 4096
_OFFSETS = range(0, _LINE_BYTES, 16)  # within a cache line; compilers align functions to 16 bytes


def layout_file(number: int) -> str:
    return f"layout-{number}.so"


def function_names(binary: Path) -> set[str]:
    with binary.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        symbols = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        names = {symbol.name for symbol in symbols if symbol["st_info"]["type"] == "STT_FUNC"}
    return {name for name in names if re.fullmatch(r"[\w.$]+", name, re.ASCII)}


def linker_script(number: int, functions: set[str], objects: Mapping[str, str]) -> str:
    """`objects` has the source of each object file. Assembly files move as a whole."""
    code = [(name, f"*(.text.{name} .text.hot.{name})") for name in functions]
    code += [(source, f"{file}(.text)") for file, source in objects.items()]
    constants = [(source, f"{file}(.rodata)") for file, source in objects.items()]
    return "".join(
        f"SECTIONS {{ {section}.layout : {{\n{_placed(number, pieces)}}} }} INSERT BEFORE {section};\n"
        for section, pieces in ((".text", code), (".rodata", constants))
    )


def _placed(number: int, pieces: list[tuple[str, str]]) -> str:
    """A piece's rank and offset depend only on its name and the layout's number. Two versions of
    one source therefore get nearly the same layouts, and a comparison of them is paired."""
    placed = []
    for name, pattern in pieces:
        rank = random.Random(f"{number} {Path(name).name}").random()
        block = random.Random(f"block {number // 4} {Path(name).name}")
        offset = block.sample(_OFFSETS, 4)[number % 4] + block.randrange(16)
        placed.append((rank, f". = ALIGN({_LINE_BYTES}) + {offset}; {pattern}\n"))
    start = random.Random(number).randrange(0, _PAGE_BYTES, _LINE_BYTES)
    return f". += {start};\n" + "".join(line for _, line in sorted(placed))
