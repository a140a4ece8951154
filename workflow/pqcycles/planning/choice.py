"""Resolves a study's schemes and variants. Every mistake raises ValueError."""

from collections.abc import Sequence

from pqcycles.model.catalogue import Catalogue, Scheme
from pqcycles.model.manifest import NOT_PURSUED
from pqcycles.model.names import folded, match, match_all
from pqcycles.model.selector import LOWEST, Selector
from pqcycles.model.study import Study
from pqcycles.model.variant import CONTROL
from pqcycles.planning.compilers import is_native
from pqcycles.util.grouping import grouped


def choose_schemes(catalogue: Catalogue, study: Study) -> list[Scheme]:
    """Returns each scheme once, in the order of the study's entries."""
    spelling = {folded(name): name for name in catalogue.schemes}
    names: list[str] = []
    for entry in study.schemes:
        if isinstance(entry, Selector):
            names += [scheme.name for scheme in _select(list(catalogue.schemes.values()), entry)]
        else:
            names.append(spelling.get(folded(entry)) or _refuse_name(catalogue, entry))
    return [catalogue.schemes[name] for name in dict.fromkeys(names)]


def _refuse_name(catalogue: Catalogue, name: str) -> str:
    for scheme in catalogue.schemes.values():
        if folded(family := scheme.manifest.family) == folded(name):
            raise ValueError(
                f"`{name}` is a family. Name one scheme, such as `{scheme.name}`, "
                f"or take them all with `schemes: {{family: {family}}}`."
            )
    return match("scheme", name, catalogue.schemes)


def _select(schemes: Sequence[Scheme], selector: Selector) -> list[Scheme]:
    asks_for_functions = selector.kind or selector.family
    chosen = [own for own in schemes if asks_for_functions or own.manifest.kind != "function"]
    for key in ("kind", "family", "mathematics", "standing"):
        if not (asked := getattr(selector, key)):
            continue
        if key in ("family", "mathematics"):  # only the catalogue knows their values
            match_all(key, asked, (getattr(scheme.manifest, key) for scheme in schemes))
        if key == "standing" and "withdrawn" in asked:
            asked = list(dict.fromkeys([*asked, *NOT_PURSUED]))
        values = [getattr(scheme.manifest, key) for scheme in chosen]
        chosen = _keep(chosen, key, values, asked)
    if selector.without:
        known = [name for scheme in schemes for name in (scheme.manifest.family, scheme.name)]
        out = set(map(folded, match_all("family or scheme", selector.without, known)))
        chosen = [s for s in chosen if not out & {folded(s.name), folded(s.manifest.family)}]
    if selector.level == [LOWEST]:
        chosen = _lowest(chosen)
    elif selector.level:
        chosen = _keep(chosen, "level", [str(s.parameters.level) for s in chosen], selector.level)
    if not chosen:
        raise ValueError("schemes: `without` leaves no scheme.")
    return chosen


def _keep(schemes: list[Scheme], key: str, values: list[str], asked: list[str]) -> list[Scheme]:
    wanted = set(map(folded, asked))
    kept = [s for s, value in zip(schemes, values, strict=True) if folded(value) in wanted]
    if schemes and not kept:
        present = ", ".join(sorted(set(values) - {"None"})[:24]) or "none"
        raise ValueError(
            f"schemes: none has the {key} {' or '.join(asked)} and meets the other keys. "
            f"Those that come closest have: {present}."
        )
    return kept


def _lowest(schemes: Sequence[Scheme]) -> list[Scheme]:
    families = grouped(schemes, lambda s: (folded(s.manifest.family), s.manifest.kind))
    return [
        min(sets, key=lambda s: (s.parameters.level is None, s.parameters.level or 0))
        for sets in families.values()
    ]


def choose_variants(
    catalogue: Catalogue, study: Study, schemes: Sequence[Scheme]
) -> tuple[list[str], dict[str, list[str]]]:
    """Returns the study's variants, and each scheme's. Named variants apply to every scheme."""
    possible = {scheme.name: _possible(catalogue, scheme) for scheme in schemes}
    asked = [name for name in study.variants or [] if folded(name) != CONTROL]
    if named := match_all("variant", asked, catalogue.variants):
        present = _union(catalogue, possible)
        if absent := [name for name in named if name not in present]:
            raise ValueError(
                f"none of these schemes has the code for {absent[0]}. "
                f"Choose from: {', '.join(present)}."
            )
        return named, dict.fromkeys(possible, named)
    own = {scheme.name: _defaults(catalogue, scheme, possible[scheme.name]) for scheme in schemes}
    return _union(catalogue, own), own


def _union(catalogue: Catalogue, by_scheme: dict[str, list[str]]) -> list[str]:
    names = {name for variants in by_scheme.values() for name in variants}
    return [name for name in catalogue.variants if name in names]


def _possible(catalogue: Catalogue, scheme: Scheme) -> list[str]:
    present = set(map(folded, scheme.manifest.implementations))
    return [name for name, v in catalogue.variants.items() if folded(v.implementation) in present]


def _without_rebuilds(catalogue: Catalogue, scheme: Scheme, names: list[str]) -> list[str]:
    """A project with flags of its own keeps only the variant that stands for its authors' build."""
    variants = {name: catalogue.variants[name] for name in names}
    projects = {
        folded(name)
        for name, code in scheme.manifest.implementations.items()
        if code.build and code.own_flags is not None
    } & {folded(own.implementation) for own in variants.values() if own.as_shipped}
    return [
        name
        for name, own in variants.items()
        if own.as_shipped or folded(own.implementation) not in projects
    ]


def _defaults(catalogue: Catalogue, scheme: Scheme, possible: list[str]) -> list[str]:
    """Returns its default variants, or else the first variant of each implementation."""
    possible = [name for name in possible if is_native(catalogue.variants[name])] or possible
    possible = _without_rebuilds(catalogue, scheme, possible)
    if defaults := [name for name in possible if catalogue.variants[name].default]:
        return defaults
    if not possible:
        first = next(iter(scheme.manifest.implementations))
        raise ValueError(
            f"no variant compiles an implementation of {scheme.name}. In {scheme.path} rename "
            f"`{first}` to `ref`, or add a variant with `implementation: {first}` to "
            "config/variants.yaml."
        )
    firsts = {folded(catalogue.variants[name].implementation): name for name in reversed(possible)}
    return [name for name in possible if name in firsts.values()]
