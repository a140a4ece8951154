"""Reads a build's ELF file: the size of its code and static data, and the names of that data."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

_CODE = (".text", ".rodata", ".data.rel.ro")
_STATIC = (".data", ".bss", ".tdata", ".tbss")
_OUR_PREFIX = "pqc_"


class SectionSizes(NamedTuple):
    code_bytes: int  # instructions and constants
    static_bytes: int  # writable data


class _Symbol(NamedTuple):
    name: str
    kind: str
    section: str
    address: int
    size: int


def section_sizes(binary: Path, *, has_inner: bool) -> SectionSizes | None:
    """Less our adapter's. None for a file that cannot be read as ELF."""
    try:
        sizes, files = _read(binary)
    except (OSError, ELFError):
        return None
    last = dict(files)  # ours are linked last, so they replace a scheme's file of the same name
    our_files = ["adapter.c", "randombytes.c", *(["inner.c"] if has_inner else [])]
    ours = {symbol for file in our_files for symbol in last.get(file, [])}
    ours |= {own for _, symbols in files for own in symbols if own.name.startswith(_OUR_PREFIX)}
    sizes += [(symbol.section, -symbol.size) for symbol in ours]
    code = sum(size for name, size in sizes if name.startswith(_CODE))
    data = (size for name, size in sizes if name.startswith(_STATIC) and not name.startswith(_CODE))
    return SectionSizes(code, sum(data))


def _read(binary: Path) -> tuple[list[tuple[str, int]], list[tuple[str, list[_Symbol]]]]:
    """Each section's name and size, and each source file's name with the symbols that follow it."""
    files: list[tuple[str, list[_Symbol]]] = [("", [])]
    with binary.open("rb") as file:
        elf: Any = ELFFile(file)
        sizes = [(section.name, section["sh_size"]) for section in elf.iter_sections()]
        for own in (
            own for table in elf.iter_sections("SHT_SYMTAB") for own in table.iter_symbols()
        ):
            kind, section = own["st_info"]["type"], own["st_shndx"]
            if kind == "STT_FILE":
                files.append((Path(own.name).name, []))
            elif isinstance(section, int):  # it is neither undefined nor absolute
                place = sizes[section][0], own["st_value"], own["st_size"]
                files[-1][1].append(_Symbol(own.name, kind, *place))
    return sizes, files


def symbols_at(binary: Path, ranges: Sequence[tuple[int, int]]) -> list[str]:
    """The static data in each (address, bytes), by name. What has none is called by its address."""
    data = sorted(_static_data(binary)) if ranges else []
    starts = [address for address, _, _ in data]
    names: list[str] = []
    unnamed: list[int] = []
    for first, size in ranges:
        near = data[
            max(0, bisect_right(starts, first) - 1) : bisect_right(starts, first + size - 1)
        ]
        # A label in assembly has no size, and reaches to the next.
        own = [name for address, length, name in near if not length or first < address + length]
        names += own
        if not own:
            unnamed.append(first)
    return [*dict.fromkeys(names), *(f"unnamed data at {address:#x}" for address in unnamed[:1])]


def _static_data(binary: Path) -> Iterator[tuple[int, int, str]]:
    """The address, size and name of each, with the source file of one that is private to it."""
    for file, symbols in _read(binary)[1]:
        for name, kind, section, address, size in symbols:
            is_data = kind in ("STT_NOTYPE", "STT_OBJECT") and section.startswith((".data", ".bss"))
            if is_data and (size or not name.startswith(("$", "_"))):  # the linker's own marks
                plain = re.sub(r"\.\d+$", "", name)  # GCC numbers a function's statics
                yield address, size, f"{plain} in {file}" if file.endswith(".c") else plain
