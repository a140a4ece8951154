"""Finds the pieces that a layout can move: the sections of code and constants in an object."""

import re
from collections import Counter
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

_PREFIX = re.compile(r"^\.(text|rodata)(\.(hot|startup|exit))?(\.|$)")
_CONCATENATED = (".init", ".fini")  # their parts from several files make up one function


@dataclass(frozen=True)
class Piece:
    name: str  # which decides its draws
    section: str
    is_code: bool


def label_pieces(file: Path) -> list[Piece]:
    """Renames each piece's section to a number, so that a linker script can tell sections of
    one name apart and holds none of the user's text."""
    image = bytearray(file.read_bytes())
    elf: Any = ELFFile(BytesIO(image))
    labels, seen = _first_labels(elf), Counter[str]()
    pieces = {}
    for number, section in enumerate(elf.iter_sections()):
        is_code = bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
        is_table = (
            section.name.startswith(".rodata") and not section["sh_flags"] & SH_FLAGS.SHF_MERGE
        )
        if (is_code or is_table) and section["sh_size"] and section.name not in _CONCATENATED:
            name = _PREFIX.sub("", section.name) or labels.get(number, section.name)
            seen[name] += 1  # as for static functions of one name in several files
            pieces[number] = Piece(f"{name} {seen[name]}", f".piece{number}", is_code)
    _rename_sections(elf, image, {number: piece.section for number, piece in pieces.items()})
    file.write_bytes(image)
    return list(pieces.values())


def _first_labels(elf: Any) -> dict[int, str]:
    """By section. They name those that hold a whole file, such as one of assembly."""
    symbols = elf.get_section_by_name(".symtab").iter_symbols()
    labels = [own for own in symbols if own.name and not own.name.startswith(("$", "."))]
    labels.sort(key=lambda own: (own["st_value"], own.name), reverse=True)
    return {own["st_shndx"]: own.name for own in labels}


def _rename_sections(elf: Any, image: bytearray, names: dict[int, str]) -> None:
    """Appends a longer table of section names. objcopy cannot rename one of two namesakes."""

    def update(number: int, **fields: int) -> None:
        header = elf.get_section(number).header
        header.update(fields)
        start = elf["e_shoff"] + number * elf["e_shentsize"]
        image[start : start + elf["e_shentsize"]] = elf.structs.Elf_Shdr.build(header)

    table = bytearray(elf.get_section(elf.get_shstrndx()).data())
    for number, name in names.items():
        update(number, sh_name=len(table))
        table += f"{name}\0".encode()
    update(elf.get_shstrndx(), sh_offset=len(image), sh_size=len(table))
    image += table
