"""Finds the files of a version that has no manifest of its own, in the way that `add` does."""

import posixpath
from contextlib import suppress
from dataclasses import replace

from pqcycles.add.compilation import Build
from pqcycles.add.family import find_family
from pqcycles.add.tree import Tree
from pqcycles.build.sources.fetch import fetch_written
from pqcycles.model.catalogue import Scheme
from pqcycles.model.manifest import Implementation
from pqcycles.model.variant import Variant
from pqcycles.planning.recipes import find_implementation
from pqcycles.util.errors import BadInput


def with_inferred_files(scheme: Scheme) -> Scheme | None:
    """The scheme with other lists of files, or None if its own are those that `add` finds."""
    changed = {}
    for name, written in scheme.manifest.implementations.items():
        code = find_implementation(scheme, Variant(implementation=name, flags=[]))
        if not code or code.build or not code.files or not (build := _closest(scheme, code)):
            continue
        if (sorted(build.files), build.exclude) != (sorted(code.files), code.exclude):
            includes = list(dict.fromkeys(code.includes + build.includes))
            keys = {"files": build.files, "exclude": build.exclude, "includes": includes}
            changed[name] = written.model_copy(update=keys)
    update = {"implementations": scheme.manifest.implementations | changed}
    return replace(scheme, manifest=scheme.manifest.model_copy(update=update)) if changed else None


def _closest(scheme: Scheme, code: Implementation) -> Build | None:
    """Of the builds that `add` finds around the implementation's files, the most like it."""
    folder = fetch_written(code.source or scheme.manifest.source, scheme.path)
    tree, folders = Tree(folder), [posixpath.dirname(file) for file in code.files]
    for scope in dict.fromkeys([max(folders, key=folders.count), ""]):
        with suppress(BadInput):
            members = find_family(tree, scope, "").working().members
            builds = (build for member in members for build in member.builds.values())
            alike = [build for build in builds if build.prefix == code.prefix]
            if alike:
                return max(alike, key=lambda build: _likeness(build, code))
    return None


def _likeness(build: Build, code: Implementation) -> tuple[int, int]:
    def places(one: Build | Implementation) -> set[str]:
        return {*one.files, *one.includes, *map(posixpath.dirname, one.files)}

    return len(places(build) & places(code)), -len(set(build.defines) ^ set(code.defines))
