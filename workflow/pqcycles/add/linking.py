"""Chooses files as a linker would: those that the three functions reach, and no others."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field

from pqcycles.add.cpu_features import features_used
from pqcycles.add.preprocess import Preprocessor, Unit
from pqcycles.add.tree import Tree, distance, is_auxiliary, is_foreign, is_within, words
from pqcycles.util.numbers import listed

LIBRARIES = {"openssl/": "crypto", "gmp.h": "gmp"}
RANDOM_SOURCE = re.compile(r"(\w+_)?randombytes")


@dataclass
class Linked:
    units: dict[str, Unit]
    warnings: list[str] = field(default_factory=list)

    @property
    def exports(self) -> set[str]:
        return {name for unit in self.units.values() for name in unit.exports}

    @property
    def needs(self) -> set[str]:
        return {name for unit in self.units.values() for name in unit.needs}

    @property
    def shares_variables(self) -> bool:
        """Whether several files define one variable, as old code does through a header."""
        declared = [d for unit in self.units.values() for d in unit.exports.values()]
        counts = Counter(d.name for d in declared)
        return any(d.kind == "tentative" and counts[d.name] > 1 for d in declared)

    @property
    def libraries(self) -> list[str]:
        headers = [header for unit in self.units.values() for header in unit.outside]
        return [
            name for start, name in LIBRARIES.items() if any(h.startswith(start) for h in headers)
        ]

    def problems(self, tree: Tree) -> list[str]:
        units = self.units.values()
        found = list(dict.fromkeys(error for unit in units for error in unit.errors))
        if headers := [header for unit in units for header in _missing_headers(unit)]:
            found.append(
                f"the source lacks {listed(headers)}. Supply each under `generated` or `glue`."
            )
        called = {name for u in units for name in u.prototypes & u.uses_outside_headers & u.needs}
        code = "".join(tree.code(file) for file in self.units)
        absent = sorted(
            name
            for name in called - self.exports
            if not RANDOM_SOURCE.fullmatch(name)
            and not re.search(rf"\b{name}\s*[\[=]", code)  # a local variable
        )
        if absent:
            found.append(
                f"no C or assembly file defines {listed(absent)}. Add to `files` or `libraries`."
            )
        return found


def _missing_headers(unit: Unit) -> list[str]:
    return [header for header in unit.outside if not header.startswith(tuple(LIBRARIES))]


def entry_units(preprocessor: Preprocessor) -> list[str]:
    """Returns the file to compile for each of the three functions, which may include another."""
    tree, site = preprocessor.tree, preprocessor.site

    def compiled(file: str) -> str:
        include = re.compile(rf'#\s*include\s*"([^"]*/)?{re.escape(posixpath.basename(file))}"')
        outer = [
            other
            for other in site.files
            if other.endswith(".c")
            and include.search(tree.code(other))
            and "main" not in preprocessor.read(other).exports
        ]
        return min(outer, key=lambda other: not site.makefile.mentions(other), default=file)

    found = {file: compiled(file) for file in dict.fromkeys(e.file for e in site.entries)}
    return [found[entry.file] for entry in site.entries]


def link(preprocessor: Preprocessor, wants_vectors: bool, called: str) -> Linked:
    """`called` holds the names of the parameter set."""
    linked = Linked({file: preprocessor.read(file) for file in entry_units(preprocessor)})
    files = [file for file in preprocessor.site.files if file.endswith((".c", ".S", ".s"))]
    units = {file: preprocessor.read(file) for file in files}
    units = {file: unit for file, unit in units.items() if "main" not in unit.exports}
    included = {inner for unit in units.values() for inner in unit.files[1:]}
    providers: dict[str, list[str]] = {}
    for file, unit in units.items():
        for name in unit.exports:
            if not RANDOM_SOURCE.fullmatch(name):
                providers.setdefault(name, []).append(file)

    def penalty(file: str) -> tuple[int, ...]:
        site, unit = preprocessor.site, units[file]
        is_vector = file.lower().endswith(".s") or bool(features_used(unit.uses))
        return (
            file in included,
            bool(unit.errors or _missing_headers(unit)),
            is_foreign(file.removeprefix(site.root)),
            is_auxiliary(file, site.root),
            not is_within(file, site.root),
            is_vector != wants_vectors,
            -len(_hints(called) & _hints(posixpath.basename(file))),
            not site.makefile.mentions(file),
            distance(posixpath.dirname(file), posixpath.dirname(site.entries[0].file)),
        )

    settled: set[str] = set()
    while wanted := (linked.needs & providers.keys()) - linked.exports - settled:
        # Resolve names with one definition first, as that narrows the choice for the others.
        name = min(wanted, key=lambda name: (len(providers[name]), name))
        settled.add(name)
        taken = linked.exports
        fitting = sorted((f for f in providers[name] if not _clashes(units[f], taken)), key=penalty)
        if fitting:
            linked.units[fitting[0]] = units[fitting[0]]
        if fitting[1:] and penalty(fitting[0]) == penalty(fitting[1]):
            linked.warnings.append(
                f"{fitting[0]} and {fitting[1]} both define {name}; the first is used."
            )
    return linked


def _hints(text: str) -> set[str]:
    """Returns the words that may tie a file to a parameter set, as in field192.c or hash_sha2.c."""
    return {*re.findall(r"\d{3,}", text), *(word for word in words(text) if len(word) > 3)}


def _clashes(unit: Unit, taken: set[str]) -> bool:
    return any(
        unit.exports[name].kind != "tentative" and not RANDOM_SOURCE.fullmatch(name)
        for name in taken & unit.exports.keys()
    )
