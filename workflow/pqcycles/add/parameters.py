"""Finds the parameter sets that one folder offers by a define, as in -DKYBER_K=3."""

import re
from collections import Counter

from pqcycles.add.layout import Site
from pqcycles.add.linking import entry_units
from pqcycles.add.preprocess import Preprocessor, Unit
from pqcycles.add.size_macros import identity, sizes_header
from pqcycles.add.tree import Tree
from pqcycles.planning.binding import standard_sizes

_MAX_TRIALS = 200
_COMPARISON = re.compile(r"\b([A-Za-z_]\w*)\s*==\s*(\w+)")


def with_choice(site: Site, choice: str) -> list[str]:
    """Returns the Makefile's defines, with `choice` in place of its own."""
    name = choice.partition("=")[0]
    others = [define for define in site.makefile.defines if define.partition("=")[0] != name]
    return others + [choice] * bool(choice)


def preprocessor_for(tree: Tree, site: Site, choice: str) -> Preprocessor:
    return Preprocessor(tree, site, with_choice(site, choice))


def find_choices(tree: Tree, site: Site) -> list[str]:
    """Returns a define for each parameter set, or none if the source fixes the set."""
    plain = preprocessor_for(tree, site, "")
    unit = plain.read(entry_units(plain)[0])
    header, sizes = sizes_header(plain)
    conditions = " ; ".join(unit.conditions + (plain.read(header).conditions if header else []))
    groups: dict[str, list[str]] = {}
    for name, value in _COMPARISON.findall(conditions):
        groups.setdefault(name, []).append(f"{name}={value}")
    by_header = _by_header_name(site, unit)
    groups |= by_header
    if len(sizes) < len(standard_sizes(site.kind)) or unit.errors:
        tested = re.findall(r"(?<!!)\bdefined\s*\(?\s*(\w+)", conditions)
        groups[""] = [name for name in tested if name not in unit.macros]

    best: list[str] = []
    trials = 0
    for name, group in groups.items():
        distinct: dict[str, str] = {}
        for choice in list(dict.fromkeys(group))[: max(_MAX_TRIALS - trials, 0)]:
            trials += 1
            if found := _identity_under(tree, site, choice):
                distinct.setdefault(choice if name in by_header else found, choice)
        if len(distinct) > max(len(best), 1):
            best = list(distinct.values())
    return best


def fixed_choice(tree: Tree, site: Site) -> str | None:
    """Returns a macro that appears to choose the parameter set but cannot be overridden."""
    plain = preprocessor_for(tree, site, "")
    unit = plain.read(entry_units(plain)[0])
    compared: Counter[str] = Counter(
        name for name, _ in set(_COMPARISON.findall(" ; ".join(unit.conditions)))
    )
    for name, values in sorted(compared.items()):
        if values > 1 and re.search("(MODE|LEVEL|SET|_[KL])$", name) and name in unit.macros:
            trial = preprocessor_for(tree, site, f"{name}=-1").read(unit.files[0])
            if trial.macros.get(name) == unit.macros[name]:
                return name
    return None


def _by_header_name(site: Site, unit: Unit) -> dict[str, list[str]]:
    """Finds choices from an include whose name is built by a macro, such as params-PARAMS.h."""
    groups = {}
    given = dict(define.split("=", 1) for define in site.makefile.defines if "=" in define)
    for header in unit.outside + unit.files:
        open_names = re.findall(r"\b[A-Z][A-Z_]+\b", header) if header in unit.outside else []
        for name, written in [*zip(open_names, open_names, strict=True), *given.items()]:
            before, found, after = header.rpartition(written)
            if found and not written.isdigit():
                pattern = rf"(?:.*/)?{re.escape(before)}([\w.-]+){re.escape(after)}"
                matches = (re.fullmatch(pattern, file) for file in site.files)
                groups[name] = [f"{name}={match[1]}" for match in matches if match]
    return groups


def _identity_under(tree: Tree, site: Site, choice: str) -> str | None:
    trial = preprocessor_for(tree, site, choice)
    unit = trial.read(entry_units(trial)[0])
    name, _, value = choice.partition("=")
    takes_effect = name in unit.macros and unit.macros[name].body == (value or "1")
    if not takes_effect or unit.errors:
        return None
    called, sizes = identity(trial)
    return repr((called, sizes)) if len(sizes) == len(standard_sizes(site.kind)) else None
