"""SHA256SUMS, as `sha256sum --check` reads it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from pqcycles.util.errors import BadInput
from pqcycles.util.files import sha256_file

INVENTORY = "SHA256SUMS"


def inventory_bytes(members: Mapping[str, Path]) -> bytes:
    for name, path in members.items():
        if re.search(r"[\n\r\\]", name):
            raise BadInput(f"{str(path)!r}: its name has a line break or a backslash. Rename it.")
    lines = (f"{sha256_file(path)}  {name}\n" for name, path in sorted(members.items()))
    return os.fsencode("".join(lines))


def read_inventory(file: Path) -> dict[str, str]:
    hashes = {}
    for number, line in enumerate(os.fsdecode(file.read_bytes()).split("\n"), start=1):
        if found := re.fullmatch(r"([0-9a-f]{64}) [ *](?:\./)?(.+?)\r?", line):
            hashes[found[2]] = found[1]
        elif line.strip():
            raise BadInput(
                f"{file}, line {number}: not a SHA-256 and a name. Get the archive again."
            )
    return hashes
