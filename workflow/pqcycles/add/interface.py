"""Finds the headers and names through which the harness calls one implementation."""

import posixpath
from dataclasses import dataclass, field

from pqcycles.add.adapting import adapt
from pqcycles.add.ctext import Declaration
from pqcycles.add.linking import entry_units
from pqcycles.add.preprocess import Preprocessor, Unit
from pqcycles.add.size_macros import api_prefix, likely_headers, sizes_header
from pqcycles.planning.binding import ROLES, standard_sizes


@dataclass
class Interface:
    prefix: str
    api: dict[str, str]
    headers: list[str] = field(default_factory=list)
    unit: Unit = field(default_factory=lambda: Unit({}))
    """The headers, read together."""
    generated: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def find_interface(preprocessor: Preprocessor) -> Interface:
    site = preprocessor.site
    header, sizes = sizes_header(preprocessor)
    found = Interface(api_prefix(preprocessor), dict(sizes))
    if unknown := [key for key in standard_sizes(site.kind) if key not in sizes]:
        found.problems.append(f"no macro gives {', '.join(unknown)}. Give each under `api`.")
    functions = _definitions(preprocessor)
    if len(functions) < len(ROLES):
        found.problems.append("its functions are behind an #if. Add what that needs to `defines`.")
        return found

    symbols = {function.name for function in functions}
    headers = [header] if header else []
    declaring = (
        h
        for h in [*headers, *likely_headers(preprocessor)]
        if symbols <= preprocessor.read(h).prototypes
    )
    if (declarer := next(declaring, None)) and declarer not in headers:
        covers = set(sizes.values()) <= preprocessor.read(declarer).macros.keys()
        headers = [declarer] if covers else [*headers, declarer]
    if headers:
        found.unit = preprocessor.read(*headers)
    found.headers = [_include_name(preprocessor, path, found.unit) for path in headers]

    names = [
        entry.name if found.unit.symbol(entry.name) == function.name else function.name
        for entry, function in zip(site.entries, functions, strict=True)
    ]
    adapter = adapt(site.kind, functions, names, sizes)
    found.api |= dict(zip(ROLES, names, strict=True)) | adapter.names
    found.notes = adapter.notes
    if adapter.problems:
        found.problems.append(f"finish adapt.h, under `generated`: {'; '.join(adapter.problems)}.")
    prototypes = "" if declarer else "".join(map(_prototype, functions))
    if prototypes or adapter.code:
        found.generated["adapt.h"] = prototypes + adapter.code
        found.headers.append("adapt.h")
    return found


def _definitions(preprocessor: Preprocessor) -> list[Declaration]:
    found = []
    for entry, file in zip(preprocessor.site.entries, entry_units(preprocessor), strict=True):
        unit = preprocessor.read(file)
        # The second kind is defined as NAMESPACE(name).
        names = [unit.symbol(entry.name), *(n for n in unit.exports if n.endswith(entry.name))]
        found += [unit.exports[name] for name in names if name in unit.exports][:1]
    return found


def _prototype(function: Declaration) -> str:
    return f"{function.returns} {function.name}({', '.join(function.parameters)});\n"


def _include_name(preprocessor: Preprocessor, header: str, unit: Unit) -> str:
    """Returns the shortest name by which the include path leads to `header`."""
    parts = header.split("/")
    for name in ("/".join(parts[start:]) for start in reversed(range(len(parts)))):
        if preprocessor.locate(name, None, unit) == header:
            return name
    return posixpath.basename(header)
