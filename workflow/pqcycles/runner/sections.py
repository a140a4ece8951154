"""Reads a build's ELF file: the size of its code and static data, and the names of that data."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_LITTLE_ENDIAN_ELF64 = b"\x7fELF\x02\x01"
_HEADER = struct.Struct("<40xQ12xHH")  # where the sections are, how many, and which has the names
_SECTION = struct.Struct("<I20xQQI20x")  # name, offset, size, link
_SYMBOL = struct.Struct("<IBxHQQ")  # name, info, section, address, size
_UNTYPED_SYMBOL, _DATA_SYMBOL, _FILE_SYMBOL = 0, 1, 4
_CODE = (".text", ".rodata", ".data.rel.ro")
_STATIC = (".data", ".bss", ".tdata", ".tbss")
_OUR_PREFIX = "pqc_"


class SectionSizes(NamedTuple):
    code_bytes: int  # instructions and constants
    static_bytes: int  # writable data


class _Section(NamedTuple):
    name: str
    offset: int
    size: int
    link: int


class _Symbol(NamedTuple):
    name: str
    kind: int
    section: int
    address: int
    size: int


def section_sizes(binary: Path, *, has_inner: bool) -> SectionSizes | None:
    """Less our adapter's. None for a file that cannot be read as 64-bit little-endian ELF."""
    our_files = {"adapter.c", "randombytes.c"} | ({"inner.c"} if has_inner else set())
    try:
        image = binary.read_bytes()
        if not image.startswith(_LITTLE_ENDIAN_ELF64):
            return None
        sections = _sections(image)
        sizes = [section.size for section in sections]
        for section, size in _our_symbols(image, sections, our_files):
            sizes[section] -= size
    except (OSError, ValueError, IndexError, struct.error):
        return None
    code = static = 0
    for (name, *_), size in zip(sections, sizes, strict=True):
        if name.startswith(_CODE):
            code += size
        elif name.startswith(_STATIC):
            static += size
    return SectionSizes(code, static)


def _text(image: bytes, at: int) -> str:
    return image[at : image.index(0, at)].decode(errors="replace")


def _sections(image: bytes) -> list[_Section]:
    start, count, names = _HEADER.unpack_from(image)
    headers = list(_SECTION.iter_unpack(image[start : start + count * _SECTION.size]))
    return [_Section(_text(image, headers[names][1] + name), *rest) for name, *rest in headers]


def _our_symbols(
    image: bytes, sections: list[_Section], our_files: set[str]
) -> Iterator[tuple[int, int]]:
    """The section and size of each. Local symbols follow the name of their source file."""
    by_file: dict[str, list[tuple[int, int]]] = {}
    current: list[tuple[int, int]] = []
    for name, kind, section, _, size in _symbols(image, sections):
        if kind == _FILE_SYMBOL:
            # Ours are linked last, so they replace a scheme's file of the same name.
            current = by_file[Path(name).name] = []
        elif 0 < section < len(sections) and name.startswith(_OUR_PREFIX):
            yield section, size
        elif 0 < section < len(sections):
            current.append((section, size))
    for file in our_files:
        yield from by_file.get(file, [])


def _symbols(image: bytes, sections: list[_Section]) -> Iterator[_Symbol]:
    for table in (section for section in sections if section.name == ".symtab"):
        names = sections[table.link].offset
        for at, info, *rest in _SYMBOL.iter_unpack(image[table.offset : table.offset + table.size]):
            yield _Symbol(_text(image, names + at), info & 0xF, *rest)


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
        unnamed += [first] * (not own)
    return [*dict.fromkeys(names), *(f"unnamed data at {address:#x}" for address in unnamed[:1])]


def _static_data(binary: Path) -> Iterator[tuple[int, int, str]]:
    """The address, size and name of each, with the source file of one that is private to it."""
    with suppress(OSError, ValueError, IndexError, struct.error):
        image = binary.read_bytes()
        sections, file = _sections(image), ""
        for name, kind, section, address, size in _symbols(image, sections):
            if kind == _FILE_SYMBOL:
                file = Path(name).name
            elif (
                kind in (_UNTYPED_SYMBOL, _DATA_SYMBOL)
                and section < len(sections)
                and sections[section].name.startswith((".data", ".bss"))
                and (size or not name.startswith(("$", "_")))  # the linker's own marks
            ):
                plain = re.sub(r"\.\d+$", "", name)  # GCC numbers a function's statics
                yield address, size, f"{plain} in {file}" if file.endswith(".c") else plain
