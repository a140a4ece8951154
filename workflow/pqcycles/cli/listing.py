"""`pqcycles list`"""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from pqcycles.build.toolchains.architectures import architectures
from pqcycles.build.toolchains.identify import OTHER_FORMS
from pqcycles.build.toolchains.pins import pinned_compilers
from pqcycles.cli.terminal import console, new_table
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.names import match
from pqcycles.model.yamlfile import read_text
from pqcycles.planning.recipes import implementation_names
from pqcycles.util.errors import BadInput
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed

Rows = Sequence[tuple[str, ...]]


def _schemes(catalogue: Catalogue) -> Rows:
    return [("scheme", "family", "kind", "level", "standing", "implementations")] + [
        (
            name,
            s.manifest.family,
            s.manifest.kind,
            str(s.parameters.level or "-"),
            s.manifest.standing,
            ", ".join(implementation_names(s)),
        )
        for name, s in catalogue.schemes.items()
    ]


def _variants(catalogue: Catalogue) -> Rows:
    return [("variant", "implementation", "flags", "default", "description")] + [
        (name, v.implementation, shlex.join(v.flags), "yes" if v.default else "", v.description)
        for name, v in catalogue.variants.items()
    ]


def _operations(catalogue: Catalogue) -> Rows:
    alike = grouped(catalogue.schemes.values(), lambda scheme: ", ".join(scheme.operations))
    return [("families", "operations")] + [
        (", ".join(dict.fromkeys(scheme.manifest.family for scheme in schemes)), offered)
        for offered, schemes in alike.items()
    ]


def _studies(catalogue: Catalogue) -> Rows:
    def opening_comment(path: Path) -> str:
        with suppress(BadInput):
            lines = takewhile(lambda line: line.startswith("#"), read_text(path).splitlines())
            return " ".join(line.lstrip("# ") for line in lines)
        return ""

    return [("study", "description")] + [
        (name, opening_comment(path)) for name, path in catalogue.studies.items()
    ]


def _compilers(_: Catalogue) -> Rows:
    def origin(name: str) -> str:
        others = [target for target in architectures() if name in pinned_compilers(target)]
        return f"a pinned image, and one for {listed(others)}" if others else "a pinned image"

    images: Rows = [(name, origin(name)) for name in pinned_compilers()]
    return [("compiler", "from"), *images, *((form, "this site") for form in OTHER_FORMS)]


_SECTIONS = {
    "schemes": _schemes,
    "variants": _variants,
    "operations": _operations,
    "compilers": _compilers,
    "studies": _studies,
}


def show_lists(only: str | None) -> None:
    catalogue = Catalogue(Path.cwd())
    try:
        names = [match("list", only, _SECTIONS)] if only else list(_SECTIONS)
    except ValueError as error:
        raise BadInput(str(error)) from None
    for name in names:
        headings, *rows = _SECTIONS[name](catalogue)
        table = new_table(name.capitalize(), *headings)
        for row in rows:
            table.add_row(*row)
        console().print(table)
