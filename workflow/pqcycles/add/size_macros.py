"""Finds the macros that give the sizes of a scheme's keys and outputs."""

import posixpath
import re

from pqcycles.add.linking import entry_units
from pqcycles.add.reader import Reader
from pqcycles.add.tree import distance, is_auxiliary
from pqcycles.planning.binding import standard_sizes

_BYTES = "_?(BYTES?|SIZE|LEN|LENGTH)"
# For each size: its other spellings, and the function and position of the argument that has it.
_SIZES = {
    "public_key_bytes": ("PUB(LIC)?_?KEY|PK", 0, 0),
    "secret_key_bytes": ("SEC(RET)?_?KEY|PRIVATE_?KEY|SK", 0, 1),
    "sealed_bytes": ("CIPHER_?TEXT|CT|SIGNATURE|SIG", 1, 0),
    "secret_bytes": ("SHARED_?(SECRET|KEY)|SS", 1, 1),
}


def find_sizes(reader: Reader, header: str) -> dict[str, str]:
    """Returns the macro that `header` defines for each size."""
    unit, prefix = reader.preprocess(header), reader.site.prefix
    found = {}
    for key, standard in standard_sizes(reader.site.kind).items():
        spellings, function, place = _SIZES[key]
        spelled = re.compile(rf"(\w*_)?({standard}|({spellings}){_BYTES})")
        similar = [name for name in unit.macros if spelled.fullmatch(name)]
        similar = [name for name in similar if not re.search("PKE|CPA|MAX", name)]
        if exact := [name for name in (prefix + standard, standard) if name in unit.macros]:
            found[key] = exact[0]
        elif len(similar) == 1 or (similar and len(set(reader.values([header], similar))) == 1):
            found[key] = min(similar, key=len)
        elif (name := _size_of_buffer(reader, function, place)) in unit.macros:
            found[key] = name
    return found


def _size_of_buffer(reader: Reader, function: int, place: int) -> str:
    """Returns the length of the array that the scheme's own test passes."""
    site = reader.site
    for file in site.files:
        code = reader.tree.code(file) if file.endswith(".c") else ""
        for call in re.findall(rf"\b{site.entries[function].name}\s*\(([\w\s,&]*)\)\s*;", code):
            buffer = "".join(call.split(",")[place : place + 1]).strip()
            if buffer and (array := re.search(rf"[\w,]\s+{buffer}\s*\[\s*(\w+)\s*\]", code)):
                return array[1]
    return ""


def likely_headers(reader: Reader) -> list[str]:
    """Returns the candidates for its public header, the most likely first."""
    units = [reader.preprocess(file) for file in entry_units(reader)]
    site = reader.site
    others = [
        f for f in site.files if posixpath.basename(f) == "api.h" and not is_auxiliary(f, site.root)
    ]
    others.sort(key=lambda file: distance(posixpath.dirname(file), site.home))
    included = [file for unit in units for file in unit.files if file.endswith(".h")]
    own = [file for file in included if file.rpartition("/")[2] == "api.h"]
    keygen = site.entries[0].name
    included.sort(key=lambda f: f not in reader.tree.files or keygen not in reader.tree.code(f))
    return list(dict.fromkeys([*own[:1], *others[:1], *included]))


def sizes_header(reader: Reader) -> tuple[str | None, dict[str, str]]:
    """Returns the header that gives most of the sizes, with their macros."""
    prefix, standard = reader.site.prefix, standard_sizes(reader.site.kind)
    names = {start + name for name in standard.values() for start in ("", prefix)}
    attainable = len(names & reader.preprocess(entry_units(reader)[0]).macros.keys())
    best: tuple[tuple[int, int], str | None, dict[str, str]] = ((0, 0), None, {})
    for header in likely_headers(reader):
        found = find_sizes(reader, header)
        score = (len(found), len(names & set(found.values())))
        if score > best[0]:
            best = (score, header, found)
        if score >= (len(standard), min(attainable, len(standard))):
            break
    return best[1], best[2]


def identity(reader: Reader) -> tuple[str, dict[str, int | None]]:
    """Returns what tells parameter sets apart: CRYPTO_ALGNAME and the sizes."""
    header, sizes = sizes_header(reader)
    if not header:
        return "", {}
    name = reader.preprocess(header).expansions.get(reader.site.prefix + "CRYPTO_ALGNAME", "")
    values = reader.values([header], list(sizes.values()))
    return "".join(re.findall(r'"([^"]*)"', name)), dict(zip(sizes, values, strict=True))
