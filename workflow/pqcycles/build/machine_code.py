"""Identifies binaries by what is loaded from them, which comments and symbol names do not change."""

import hashlib
from functools import cache
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from pqcycles.build.compile import Built
from pqcycles.util.files import fingerprint


@cache
def machine_code(binary: Path) -> str:
    """A hash of the code and data with their addresses. The build ID, a note, is left out."""
    digest = hashlib.sha256()
    with binary.open("rb") as file:
        for section in ELFFile(file).iter_sections():
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOTE":
                digest.update(f"{section.name} {section['sh_addr']} {section['sh_size']}".encode())
                digest.update(b"" if section["sh_type"] == "SHT_NOBITS" else section.data())
    return digest.hexdigest()


def with_machine_code(built: Built, harness: Path, harness_sources: str) -> Built:
    """Adds to a build's record a hash of all the code that runs when it is measured. Its layouts
    are left out: renaming a function draws others, which serve as well."""
    binaries = [harness, built.binary, built.emulation and built.emulation.folder / "harness"]
    parts = [*(machine_code(binary) for binary in binaries if binary), built.record.shared_code]
    code = fingerprint([part for part in parts if part])
    details = {"machine_code": code, "harness_sources": harness_sources}
    return built.model_copy(update={"record": built.record.model_copy(update=details)})
