"""A build's machine code and its functions."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

OUTSIDE = "(outside the build)"  # the C library and the seeded generator

# Of POSIX, C11, C++ (std::thread, in libstdc++), and the OpenMP of GCC and of Clang.
_STARTS_THREADS = (
    "pthread_create",
    "thrd_create",
    "_ZNSt6thread15_M_start_thread",
    "GOMP_parallel",
    "__kmpc_fork_call",
)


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


def starts_threads(binary: Path) -> bool:
    """By what it imports, since OpenMP starts none in a process that is pinned to one CPU."""
    with binary.open("rb") as file:
        table: Any = ELFFile(file).get_section_by_name(".dynsym")
        return any(symbol.name.startswith(_STARTS_THREADS) for symbol in table.iter_symbols())
