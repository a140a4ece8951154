"""Finds the macros that give the sizes of a scheme's keys and outputs."""

import re

from pqcycles.add.c_macros import expand, value_of
from pqcycles.add.ctext import split_arguments
from pqcycles.add.linking import entry_units
from pqcycles.add.preprocess import Preprocessor, Unit
from pqcycles.planning.binding import standard_sizes

_BYTES = "_?(BYTES?|SIZE|LEN|LENGTH)"
_OTHER_SPELLINGS = {
    "public_key_bytes": f"(PUB(LIC)?_?KEY|PK){_BYTES}",
    "secret_key_bytes": f"(SEC(RET)?_?KEY|PRIVATE_?KEY|SK){_BYTES}",
    "sealed_bytes": f"(CIPHER_?TEXT|CT|SIGNATURE|SIG){_BYTES}",
    "secret_bytes": f"(SHARED_?(SECRET|KEY)|SS){_BYTES}",
}
# The function and the position of the argument that has each size.
_BUFFERS = {
    "public_key_bytes": (0, 0),
    "secret_key_bytes": (0, 1),
    "sealed_bytes": (1, 0),
    "secret_bytes": (1, 1),
}


def find_sizes(preprocessor: Preprocessor, unit: Unit, prefix: str) -> dict[str, str]:
    """Returns the macro that `unit` defines for each size."""
    found = {}
    for key, standard in standard_sizes(preprocessor.site.kind).items():
        spelled = re.compile(rf"(\w*_)?({standard}|{_OTHER_SPELLINGS[key]})")
        similar = [name for name in unit.macros if spelled.fullmatch(name)]
        similar = [name for name in similar if not re.search("PKE|CPA|MAX", name)]
        if exact := [name for name in (prefix + standard, standard) if name in unit.macros]:
            found[key] = exact[0]
        elif len({expand(name, unit.macros) for name in similar}) == 1:
            found[key] = min(similar, key=len)
        elif (name := _size_of_buffer(preprocessor, key)) in unit.macros:
            found[key] = name
    return found


def _size_of_buffer(preprocessor: Preprocessor, key: str) -> str:
    """Returns the length of the array that the scheme's own test passes."""
    function, place = _BUFFERS[key]
    site = preprocessor.site
    for file in site.files:
        code = preprocessor.tree.code(file) if file.endswith(".c") else ""
        for call in re.findall(rf"\b{site.entries[function].name}\s*\(([\w\s,&]*)\)\s*;", code):
            buffer = "".join(split_arguments(call)[place : place + 1])
            if buffer and (array := re.search(rf"[\w,]\s+{buffer}\s*\[\s*(\w+)\s*\]", code)):
                return array[1]
    return ""


def api_prefix(preprocessor: Preprocessor) -> str:
    before, found, _ = preprocessor.site.entries[0].name.partition("crypto_")
    return before if found else ""


def likely_headers(preprocessor: Preprocessor) -> list[str]:
    """Returns the candidates for its public header, the most likely first."""
    units = [preprocessor.read(file) for file in entry_units(preprocessor)]
    api = preprocessor.locate("api.h", None, Unit({}))
    included = [file for unit in units for file in unit.files if file.endswith(".h")]
    own = [file for file in included if file.rpartition("/")[2] == "api.h"]
    return list(dict.fromkeys([*own[:1], *([api] if api else []), *included]))


def sizes_header(preprocessor: Preprocessor) -> tuple[str | None, dict[str, str]]:
    """Returns the header that gives most of the sizes, with their macros."""
    prefix, standard = api_prefix(preprocessor), standard_sizes(preprocessor.site.kind)
    best: tuple[tuple[int, int], str | None, dict[str, str]] = ((0, 0), None, {})
    for header in likely_headers(preprocessor):
        found = find_sizes(preprocessor, preprocessor.read(header), prefix)
        score = (len(found), sum(found[k] in (standard[k], prefix + standard[k]) for k in found))
        if score > best[0]:
            best = (score, header, found)
        if score[1] == len(standard):
            break
    return best[1], best[2]


def identity(preprocessor: Preprocessor) -> tuple[str, dict[str, int | None]]:
    """Returns what tells parameter sets apart: CRYPTO_ALGNAME and the sizes."""
    header, sizes = sizes_header(preprocessor)
    macros = preprocessor.read(header).macros if header else {}
    name = expand(api_prefix(preprocessor) + "CRYPTO_ALGNAME", macros)
    values = {key: value_of(macro, macros) for key, macro in sizes.items()}
    return "".join(re.findall(r'"([^"]*)"', name)), values
